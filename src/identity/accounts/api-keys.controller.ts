import { Delete, Get, HttpStatus, Post } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody } from '../../platform/http/parameters.js';
import { zonelessTimestamp } from '../../platform/http/timestamp.js';
import { Moment, NAME_FORMAT, OneOf, Text } from '../../platform/validation/fields.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import { type ApiKeyEntity, KEY_SCOPES, type KeyScope } from '../auth/api-key.entity.js';
import { ApiKeysService } from '../auth/api-keys.service.js';
import { Authenticated, CurrentUser } from '../auth/auth.guard.js';
import type { User } from '../teams/user.entity.js';

class CreateApiKeyDto {
  @Text({ max: 100, format: NAME_FORMAT }) name!: string;
  @OneOf(KEY_SCOPES, { optional: true, description: 'An `execute` key can only ask, list models and send feedback' })
  scope: KeyScope = 'full';
  @Moment({ optional: true, description: 'By default it never expires' }) expires_at?: string;
}

export class ApiKeyDto {
  @ApiProperty() id!: number;
  @ApiProperty() name!: string;
  @ApiProperty({ description: 'The first characters of the key' }) hint!: string;
  @ApiProperty({ enum: KEY_SCOPES }) scope!: KeyScope;
  @ApiProperty() created_at!: string;
  @ApiProperty({ type: String, nullable: true }) expires_at!: string | null;
  @ApiProperty({ type: String, nullable: true, description: 'To the minute' }) last_used_at!: string | null;
}

export class NewApiKeyDto extends ApiKeyDto {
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
  @Operation('Create an API key, which by default works wherever a login token does', NewApiKeyDto, HttpStatus.CREATED)
  async create(@CurrentUser() user: User, @JsonBody() body: CreateApiKeyDto): Promise<NewApiKeyDto> {
    const expiresAt: number | null = body.expires_at === undefined ? null : Date.parse(body.expires_at);
    if (expiresAt !== null && expiresAt <= Date.now()) throw InvalidInput.at(['expires_at'], 'must be in the future');
    const { key, stored } = await this.keys.create(user, { name: body.name, scope: body.scope, expiresAt });
    return Object.assign(toApiKeyDto(stored), { key });
  }

  @Delete(':id')
  @Operation('Revoke an API key')
  revoke(@CurrentUser() user: User, @IdParam('id') id: number): Promise<void> {
    return this.keys.revoke(user, id);
  }
}

function toApiKeyDto({ id, name, hint, scope, createdAt, expiresAt, lastUsedAt }: ApiKeyEntity): ApiKeyDto {
  const timeOf = (ms: number | null): string | null => (ms === null ? null : new Date(ms).toISOString());
  const times = {
    created_at: zonelessTimestamp(createdAt),
    expires_at: timeOf(expiresAt),
    last_used_at: timeOf(lastUsedAt),
  };
  return { id, name, hint, scope, ...times };
}
