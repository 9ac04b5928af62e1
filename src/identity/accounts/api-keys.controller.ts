import { Delete, Get, HttpStatus, Post } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody } from '../../platform/http/parameters.js';
import { zonelessTimestamp } from '../../platform/http/timestamp.js';
import { NAME_FORMAT, Text } from '../../platform/validation/fields.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import type { ApiKeyEntity } from '../auth/api-key.entity.js';
import { ApiKeysService } from '../auth/api-keys.service.js';
import { Authenticated, CurrentUser } from '../auth/auth.guard.js';
import type { User } from '../teams/user.entity.js';

class CreateApiKeyDto {
  @Text({ max: 100, format: NAME_FORMAT }) name!: string;
}

class ApiKeyDto {
  @ApiProperty() id!: number;
  @ApiProperty() name!: string;
  @ApiProperty({ description: 'The first characters of the key' }) hint!: string;
  @ApiProperty() created_at!: string;
}

class NewApiKeyDto extends ApiKeyDto {
  @ApiProperty({ description: 'Shown only this once' }) key!: string;
}

@ApiController('api/api-keys', 'API keys')
@Authenticated()
export class ApiKeysController {
  constructor(private readonly keys: ApiKeysService) {}

  @Get()
  @Operation('List your API keys', PageDto(ApiKeyDto))
  async list(@CurrentUser() user: User): Promise<Page<ApiKeyDto>> {
    const keys: ApiKeyEntity[] = await this.keys.list(user);
    return { total: keys.length, items: keys.map(toApiKeyDto) };
  }

  @Post()
  @Operation('Create an API key, which works wherever a login token does', NewApiKeyDto, HttpStatus.CREATED)
  async create(@CurrentUser() user: User, @JsonBody() { name }: CreateApiKeyDto): Promise<NewApiKeyDto> {
    const { key, stored } = await this.keys.create(user, name);
    return Object.assign(toApiKeyDto(stored), { key });
  }

  @Delete(':id')
  @Operation('Revoke an API key')
  revoke(@CurrentUser() user: User, @IdParam('id') id: number): Promise<void> {
    return this.keys.revoke(user, id);
  }
}

function toApiKeyDto({ id, name, hint, createdAt }: ApiKeyEntity): ApiKeyDto {
  return { id, name, hint, created_at: zonelessTimestamp(createdAt) };
}
