import type { Type } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import type { JsonObject } from '../platform/json/json-text.js';
import {
  CheckedLater,
  FreeForm,
  NAME_IN_PATH,
  Nested,
  OneOf,
  Text,
  type TextFormat,
  Whole,
} from '../platform/validation/fields.js';
import { PageQuery } from '../platform/validation/paging.js';
import type { SaveOptions } from '../platform/validation/save-options.js';

export const API_VERSION: string = 'verdict/v1';
export const MAX_NAME_LENGTH: number = 120;
export const MAX_RESOURCES_OF_A_KIND: number = 1000;

export const RESOURCE_NAME: TextFormat = NAME_IN_PATH;

export class ResourceListQuery extends PageQuery {
  @Whole({ min: 1, max: MAX_RESOURCES_OF_A_KIND, optional: true }) override limit: number = MAX_RESOURCES_OF_A_KIND;
}

export class MetadataDto {
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true, description: 'Required, to create' })
  name?: string;
  @Text({ max: 100, optional: true, description: 'The address outranks it' }) namespace?: string;
  @Text({ min: 0, max: 200, optional: true }) displayName?: string;
  @FreeForm({ optional: true }) labels?: JsonObject;
  @CheckedLater({ type: String }, { optional: true, description: 'If it is sent, a stale write fails with 409' })
  resourceVersion?: unknown;
}

export class EnvelopeDto {
  @OneOf([API_VERSION], { optional: true }) apiVersion?: string;
  @Text({ max: 100, optional: true }) kind?: string;
  @Nested(MetadataDto, { optional: true }) metadata: MetadataDto = new MetadataDto();
  @FreeForm({ optional: true }) spec?: object;
  @FreeForm({ optional: true, description: 'Computed by the server, and ignored when sent' }) status?: object;
}

export class StatusDto {
  @ApiProperty() createdAt!: Date;
  @ApiProperty() updatedAt!: Date;
  @ApiProperty({
    required: false,
    type: Object,
    additionalProperties: { type: 'string' },
    description: 'Secrets that the server made. Only the reply that made them shows them',
  })
  secrets?: Readonly<Record<string, string>>;
  @ApiProperty({ required: false, type: [String], description: 'What was accepted, but has no effect' })
  warnings?: readonly string[];
}

export class UseDto {
  @ApiProperty() kind!: string;
  @ApiProperty() name!: string;
}

export interface ResourceList<Item = EnvelopeDto> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly total: number;
  readonly items: Item[];
}

export interface ResourceSchemas {
  readonly resource: Type<EnvelopeDto>;
  readonly list: Type<ResourceList>;
}

/** The OpenAPI schemas of one kind. */
export function resourceSchemas(kind: string, spec: Type<object>, status: Type<object>): ResourceSchemas {
  class KindDto extends EnvelopeDto {
    @ApiProperty({ enum: [kind], required: false }) override kind?: string;
    @ApiProperty({ type: spec, required: true, additionalProperties: undefined }) override spec?: object;
    @ApiProperty({ type: status, required: false, readOnly: true, additionalProperties: undefined })
    override status?: object;
  }
  class KindListDto implements ResourceList {
    @ApiProperty() apiVersion!: string;
    @ApiProperty() kind!: string;
    @ApiProperty() total!: number;
    @ApiProperty({ type: [KindDto] }) items!: EnvelopeDto[];
  }
  return { resource: named(KindDto, `${kind}Dto`), list: named(KindListDto, `${kind}ListDto`) };
}

export function named<Class extends Type>(type: Class, name: string): Class {
  return Object.defineProperty(type, 'name', { value: name });
}

export class DeletedDto {
  @ApiProperty() message!: string;
}

export class DeletedResourceDto extends DeletedDto {
  @ApiProperty({ type: [UseDto], description: 'What used it, and stops working until it is changed' })
  usedBy!: UseDto[];
  @ApiProperty({ required: false, description: 'What else follows from deleting it' }) warning?: string;
}

export type Consequences = Omit<DeletedResourceDto, 'message'>;

export function toDeletedDto(name: string, { dryRun }: SaveOptions): DeletedDto {
  return { message: dryRun ? `Resource '${name}' would be deleted` : `Successfully deleted resource '${name}'` };
}
