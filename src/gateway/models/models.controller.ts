import { Delete, Get, HttpStatus, Param, Post, Put } from '@nestjs/common';
import { Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import type { User } from '../../identity/teams/user.entity.js';
import { savingResource } from '../../platform/errors/invalid-input.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonTextBody, QueryOf } from '../../platform/http/parameters.js';
import { jsonListOf } from '../../platform/json/json-list.js';
import { JsonText } from '../../platform/json/json-text.js';
import { SaveOptions } from '../../platform/validation/save-options.js';
import { DeletedDto, toDeletedDto } from '../../resources/resource.dto.js';
import type { ModelDocument } from '../catalog/model-document.js';
import { MODEL_API_VERSION, ModelDto, ModelListDto, toModelResource } from './model.dto.js';
import { ModelsService } from './models.service.js';

@ApiController('api/v1/namespaces/:namespace/models', 'Models')
@Authenticated()
export class ModelsController {
  constructor(private readonly models: ModelsService) {}

  @Get()
  @Operation("List your own models (`default`) or a team's", ModelListDto)
  async list(@CurrentUser() user: User, @Param('namespace') namespace: string): Promise<object> {
    const items: JsonText[] = await jsonListOf(await this.models.list(user, namespace), toModelResource);
    return { apiVersion: MODEL_API_VERSION, kind: 'ModelList', items };
  }

  @Post()
  @Operation('Register a model', ModelDto, HttpStatus.CREATED)
  async create(
    @CurrentUser() user: User,
    @Param('namespace') namespace: string,
    @JsonTextBody(ModelDto) body: JsonText,
    @QueryOf() options: SaveOptions,
  ): Promise<ModelDocument> {
    return toModelResource(
      await savingResource('Model', () => this.models.create(user, namespace, body.value, options)),
    );
  }

  @Get(':name')
  @Operation('Read a model. Its secrets read as ***', ModelDto)
  async get(
    @CurrentUser() user: User,
    @Param('namespace') namespace: string,
    @Param('name') name: string,
  ): Promise<ModelDocument> {
    return toModelResource(await this.models.get(user, namespace, name));
  }

  @Put(':name')
  @Operation('Replace a model. *** keeps a secret while the endpoint is unchanged', ModelDto)
  async replace(
    @CurrentUser() user: User,
    @Param('namespace') namespace: string,
    @Param('name') name: string,
    @JsonTextBody(ModelDto) body: JsonText,
    @QueryOf() options: SaveOptions,
  ): Promise<ModelDocument> {
    return toModelResource(
      await savingResource('Model', () => this.models.replace(user, namespace, name, body.value, options)),
    );
  }

  @Delete(':name')
  @Operation('Delete a model', DeletedDto)
  async delete(
    @CurrentUser() user: User,
    @Param('namespace') namespace: string,
    @Param('name') name: string,
    @QueryOf() options: SaveOptions,
  ): Promise<DeletedDto> {
    await this.models.delete(user, namespace, name, options);
    return toDeletedDto(name, options);
  }
}
