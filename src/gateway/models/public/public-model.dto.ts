import { ApiProperty } from '@nestjs/swagger';
import { DEFAULT_NAMESPACE } from '../../../identity/teams/namespace.entity.js';
import { zonelessTimestamp } from '../../../platform/http/timestamp.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import { Flag, FreeForm, NAME_IN_PATH, OneOf, Text } from '../../../platform/validation/fields.js';
import { PageQuery } from '../../../platform/validation/paging.js';
import { displayNameOf, type ModelDocument } from '../../catalog/model-document.js';
import { ModelDto, type SavedModel, withServerFields } from '../model.dto.js';

export class PublicModelListQuery extends PageQuery {
  @Text({ max: 200, optional: true, description: 'Part of a name or a display name' }) search?: string;
}

class PublicModelFlagsDto {
  @OneOf([DEFAULT_NAMESPACE], { optional: true }) namespace?: string;
  @Flag({ optional: true, description: 'Outranks `spec.isVisible`' }) is_visible?: boolean;
  @Flag({ optional: true, description: 'Outranks `spec.isAdvanced`' }) is_advanced?: boolean;
}

export class PublishModelDto extends PublicModelFlagsDto {
  @Text({ max: 100, format: NAME_IN_PATH }) name!: string;
  @FreeForm({ description: 'The whole Model' }) json!: JsonObject;
}

export class UpdatePublicModelDto extends PublicModelFlagsDto {
  @Text({ max: 100, format: NAME_IN_PATH, optional: true, description: 'A new name gives a new catalog id' })
  name?: string;
  @FreeForm({ optional: true, description: 'Replaces the whole Model' }) json?: JsonObject;
  @Flag({ optional: true }) is_active?: boolean;
}

export class PublicModelDto {
  @ApiProperty() id!: number;
  @ApiProperty() name!: string;
  @ApiProperty() namespace!: string;
  @ApiProperty({ type: String, nullable: true }) display_name!: string | null;
  @ApiProperty({ type: ModelDto }) json!: ModelDocument;
  @ApiProperty() is_active!: boolean;
  @ApiProperty() is_visible!: boolean;
  @ApiProperty() is_advanced!: boolean;
  @ApiProperty() created_at!: string;
  @ApiProperty() updated_at!: string;
}

export function toPublicModelDto(model: SavedModel): PublicModelDto {
  const { id, name, namespace, document } = model;
  return {
    id,
    name,
    namespace,
    display_name: displayNameOf(model) === name ? null : displayNameOf(model),
    json: withServerFields(model, document),
    is_active: model.isActive,
    is_visible: document.spec.isVisible !== false,
    is_advanced: document.spec.isAdvanced === true,
    created_at: zonelessTimestamp(model.createdAt),
    updated_at: zonelessTimestamp(model.updatedAt),
  };
}
