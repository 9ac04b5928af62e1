import { Get, Param } from '@nestjs/common';
import { Authenticated, CurrentUser } from '../../../identity/auth/auth.guard.js';
import type { User } from '../../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { IdParam, QueryOf } from '../../../platform/http/parameters.js';
import { jsonListOf } from '../../../platform/json/json-list.js';
import { type Page, PageDto, pageOf, PageQuery } from '../../../platform/validation/paging.js';
import type { ModelEntity } from '../../catalog/model.entity.js';
import {
  ListedModelDto,
  toListedModelDto,
  toUnifiedModelDto,
  UnifiedListDto,
  UnifiedListQuery,
  UnifiedModelDto,
  UnifiedModelQuery,
} from './model-listing.dto.js';
import { ModelListingService } from './model-listing.service.js';

@ApiController('api/models', 'Models')
@Authenticated()
export class ModelListingController {
  constructor(private readonly listing: ModelListingService) {}

  @Get('unified')
  @Operation('Personal, team and public models in one list', UnifiedListDto)
  async unified(@CurrentUser() user: User, @QueryOf() query: UnifiedListQuery): Promise<object> {
    const models: ModelEntity[] = await this.listing.unified(user, query);
    return { data: await jsonListOf(models, (model) => toUnifiedModelDto(model, query.include_config)) };
  }

  @Get('unified/:name')
  @Operation('One entry of that list, your own first', UnifiedModelDto)
  async named(
    @CurrentUser() user: User,
    @Param('name') name: string,
    @QueryOf() query: UnifiedModelQuery,
  ): Promise<UnifiedModelDto> {
    return toUnifiedModelDto(await this.listing.named(user, name, query.model_type), true);
  }

  @Get()
  @Operation('The public models that you may use', PageDto(ListedModelDto))
  async publicModels(@CurrentUser() user: User, @QueryOf() query: PageQuery): Promise<Page<ListedModelDto>> {
    const { total, items } = pageOf(await this.listing.publicModels(user), query);
    return { total, items: items.map(toListedModelDto) };
  }

  @Get(':id')
  @Operation('One public model', ListedModelDto)
  async publicModel(@CurrentUser() user: User, @IdParam('id') id: number): Promise<ListedModelDto> {
    return toListedModelDto(await this.listing.publicModel(user, id));
  }
}
