import { ApiProperty } from '@nestjs/swagger';
import type { NamespaceKind } from '../../../identity/teams/namespace.entity.js';
import { zonelessTimestamp } from '../../../platform/http/timestamp.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import { Flag, OneOf, Text } from '../../../platform/validation/fields.js';
import { envText, modelTypeOf } from '../../catalog/model-document.js';
import type { ModelEntity } from '../../catalog/model.entity.js';

const SOURCES: readonly NamespaceKind[] = ['user', 'group', 'public'];

export class UnifiedListQuery {
  @OneOf(['personal', 'group', 'all'], { optional: true, description: 'Public models are always added' })
  scope: 'personal' | 'group' | 'all' = 'personal';
  @Text({ max: 100, optional: true, description: 'With `scope=group`, one team instead of all' }) group_name?: string;
  @Text({ max: 100, optional: true }) model_category_type?: string;
  @OneOf(['frontend', 'wework'], { optional: true }) client_origin?: string;
  @Text({ max: 100, optional: true, description: 'Any value leaves decision models out' }) shell_type?: string;
  @Flag({ optional: true }) include_config: boolean = false;
}

export class UnifiedModelQuery {
  @OneOf(SOURCES, { optional: true }) model_type?: NamespaceKind;
}

export class UnifiedModelDto {
  @ApiProperty() name!: string;
  @ApiProperty({ enum: SOURCES }) type!: NamespaceKind;
  @ApiProperty({ type: String, nullable: true }) displayName!: string | null;
  @ApiProperty({ type: String, nullable: true }) provider!: string | null;
  @ApiProperty({ type: String, nullable: true }) modelId!: string | null;
  @ApiProperty() namespace!: string;
  @ApiProperty() modelCategoryType!: string;
  @ApiProperty() isAdvanced!: boolean;
  @ApiProperty({ type: String, nullable: true }) modelGroup!: unknown;
  @ApiProperty({ type: String, nullable: true }) modelSubGroup!: unknown;
  @ApiProperty({ type: Number, nullable: true }) contextWindow!: unknown;
  @ApiProperty({ type: Number, nullable: true }) maxOutputTokens!: unknown;
  @ApiProperty({ type: Number, nullable: true }) costIndex!: unknown;
  @ApiProperty({ type: Object, nullable: true }) capability!: unknown;
  @ApiProperty({ type: Object, nullable: true }) modelCapabilities!: unknown;
  @ApiProperty({ type: Object }) runtime!: { family: string | null; provider: string | null };
  @ApiProperty({ type: Object, description: '`modelConfig` without `env` or headers' }) config!: JsonObject;
  @ApiProperty() created_at!: string;
  @ApiProperty() updated_at!: string;
  @ApiProperty() isReference!: boolean;
  @ApiProperty({ type: Number, nullable: true }) listingId!: null;
  @ApiProperty({ description: 'Its creator, or 0 if it is public' }) resourceUserId!: number;
  @ApiProperty({ required: false }) isActive?: boolean;
}

export class UnifiedListDto {
  @ApiProperty({ type: [UnifiedModelDto] }) data!: UnifiedModelDto[];
}

export class ListedModelDto {
  @ApiProperty() id!: number;
  @ApiProperty() name!: string;
  @ApiProperty({ type: Object, description: '`modelConfig` with an empty `env`' }) config!: JsonObject;
  @ApiProperty() is_active!: boolean;
  @ApiProperty() created_at!: string;
  @ApiProperty() updated_at!: string;
}

export function toUnifiedModelDto(model: ModelEntity, withActivity: boolean): UnifiedModelDto {
  const { document } = model;
  const { spec } = document;
  const provider: string | null = envText(document, 'model') ?? null;
  return {
    name: model.name,
    type: model.type,
    displayName: document.metadata?.displayName ?? null,
    provider,
    modelId: envText(document, 'model_id') ?? null,
    namespace: model.namespace,
    modelCategoryType: modelTypeOf(document),
    isAdvanced: spec.isAdvanced === true,
    modelGroup: spec.modelGroup ?? null,
    modelSubGroup: spec.modelSubGroup ?? null,
    contextWindow: spec.contextWindow ?? spec.modelConfig?.context_window ?? null,
    maxOutputTokens: spec.maxOutputTokens ?? spec.modelConfig?.max_output_tokens ?? null,
    costIndex: spec.costIndex ?? null,
    capability: spec.capability ?? null,
    modelCapabilities: spec.modelCapabilities ?? null,
    runtime: { family: [provider, spec.protocol].filter(Boolean).join('.') || null, provider },
    config: { ...shareableConfig(model), protocol: spec.protocol ?? undefined },
    ...timestamps(model),
    isReference: false,
    listingId: null,
    resourceUserId: model.ownerUserId,
    isActive: withActivity ? model.isActive : undefined,
  };
}

export function toListedModelDto(model: ModelEntity): ListedModelDto {
  const { id, name, isActive } = model;
  return { id, name, config: { ...shareableConfig(model), env: {} }, is_active: isActive, ...timestamps(model) };
}

/** These lists reach users who may execute a model but not read it. */
function shareableConfig({ document }: ModelEntity): JsonObject {
  return { ...document.spec.modelConfig, env: undefined, DEFAULT_HEADERS: undefined };
}

function timestamps({ createdAt, updatedAt }: ModelEntity): { created_at: string; updated_at: string } {
  return { created_at: zonelessTimestamp(createdAt), updated_at: zonelessTimestamp(updatedAt) };
}
