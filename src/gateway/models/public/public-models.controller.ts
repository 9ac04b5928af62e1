import { Delete, Get, HttpStatus, Post, Put } from '@nestjs/common';
import { AdminOnly, CurrentUser } from '../../../identity/auth/auth.guard.js';
import type { User } from '../../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { IdParam, JsonBody, QueryOf } from '../../../platform/http/parameters.js';
import { type Page, PageDto } from '../../../platform/validation/paging.js';
import { SaveOptions } from '../../../platform/validation/save-options.js';
import {
  PublicModelDto,
  PublicModelListQuery,
  PublishModelDto,
  toPublicModelDto,
  UpdatePublicModelDto,
} from './public-model.dto.js';
import { PublicModelsService } from './public-models.service.js';

@ApiController('api/admin/public-models', 'Admin')
@AdminOnly()
export class PublicModelsController {
  constructor(private readonly models: PublicModelsService) {}

  @Get()
  @Operation('List public models, inactive ones too', PageDto(PublicModelDto))
  async list(@QueryOf() query: PublicModelListQuery): Promise<Page<PublicModelDto>> {
    const { total, items } = await this.models.list(query);
    return { total, items: items.map(toPublicModelDto) };
  }

  @Post()
  @Operation('Publish a model', PublicModelDto, HttpStatus.CREATED)
  async publish(
    @CurrentUser() admin: User,
    @JsonBody('ignore') body: PublishModelDto,
    @QueryOf() options: SaveOptions,
  ): Promise<PublicModelDto> {
    return toPublicModelDto(await this.models.publish(admin, body, options));
  }

  @Put(':id')
  @Operation('Change a public model', PublicModelDto)
  async update(
    @CurrentUser() admin: User,
    @IdParam('id') id: number,
    @JsonBody('ignore') body: UpdatePublicModelDto,
    @QueryOf() options: SaveOptions,
  ): Promise<PublicModelDto> {
    return toPublicModelDto(await this.models.update(admin, id, body, options));
  }

  @Delete(':id')
  @Operation('Delete a public model')
  delete(@CurrentUser() admin: User, @IdParam('id') id: number, @QueryOf() options: SaveOptions): Promise<void> {
    return this.models.delete(admin, id, options);
  }
}
