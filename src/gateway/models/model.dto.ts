import { ApiProperty } from '@nestjs/swagger';
import { type JsonObject, objectOrEmpty } from '../../platform/json/json-text.js';
import {
  CheckedLater,
  Flag,
  FreeForm,
  NAME_IN_PATH,
  Nested,
  OneOf,
  Text,
  Whole,
} from '../../platform/validation/fields.js';
import { Price } from '../billing/price.js';
import { MODEL_TYPES, type ModelDocument, modelTypeOf } from '../catalog/model-document.js';
import type { ModelEntity } from '../catalog/model.entity.js';
import { RateLimit } from '../catalog/rate-limit.js';

export const MODEL_API_VERSION: string = 'agent.wecode.io/v1';

/** Clients expect these to be present, as null when they are not set. */
export const CLIENT_SPEC_FIELDS: readonly string[] =
  `protocol apiFormat isCustomConfig isAdvanced isWeworkAvailable modelGroup modelSubGroup costIndex modelCapabilities
   ttsConfig sttConfig embeddingConfig rerankConfig videoConfig imageConfig`.split(/\s+/);
const UNSET_SPEC: Readonly<Record<string, null>> = Object.fromEntries(CLIENT_SPEC_FIELDS.map((field) => [field, null]));

export interface SavedModel extends ModelEntity {
  /** Only from the save that they are about. */
  readonly warnings?: readonly string[];
}

class ModelMetadataDto {
  @Text({ max: 100, format: NAME_IN_PATH, optional: true }) name?: string;
  @Text({ min: 0, max: 100, optional: true }) namespace?: string;
  @Text({ min: 0, max: 200, optional: true }) displayName?: string;
  @FreeForm({ optional: true }) labels?: JsonObject;
  @CheckedLater({ type: String }, { optional: true, description: 'If it is sent, a stale write fails with 409' })
  resourceVersion?: unknown;
}

export class ModelSpecDto {
  @FreeForm({ optional: true, description: 'Its `env` holds `model_id`, `base_url`, `api_key` and `custom_headers`' })
  modelConfig?: JsonObject;
  @OneOf(MODEL_TYPES, { optional: true }) modelType?: string;
  @Text({ min: 0, max: 100, optional: true, description: 'For a decision model, `systemone` or `openai`' })
  protocol?: string;
  @Text({ min: 0, max: 100, optional: true }) apiFormat?: string;
  @Flag({ optional: true, description: 'A decision model is in the catalog only if this is true' })
  isWeworkAvailable?: boolean;
  @Whole({ min: 1000, max: 1_000_000, optional: true, description: 'The size that saved decisions fit a request into' })
  contextBytes?: number;
  @Nested(Price, { optional: true, description: "A public model's calls are charged to a balance at this price" })
  price?: Price;
  @Nested(RateLimit, { optional: true, description: "Lower limits than the server's on its calls" })
  rateLimit?: RateLimit;

  @Flag({ optional: true }) isCustomConfig?: boolean;
  @Flag({ optional: true }) isAdvanced?: boolean;
  @Flag({ optional: true, description: 'Public models only' }) isVisible?: boolean;
  @Flag({ optional: true, description: 'Public models only' }) allowedUsersEnabled?: boolean;
  @CheckedLater({ type: [String] }, { optional: true, description: 'User names' }) allowedUsers?: unknown;
}

/** The fields that Verdict reads. A document may hold others, which are kept. */
export class ModelDto {
  @Text({ max: 100, optional: true }) apiVersion?: string;
  @OneOf(['Model'], { optional: true }) kind?: string;
  @Nested(ModelMetadataDto, { optional: true }) metadata?: ModelMetadataDto;
  @Nested(ModelSpecDto) spec!: ModelSpecDto;
  @FreeForm({ optional: true, description: 'The reply to a save adds `warnings`, a list of what has no effect' })
  status?: JsonObject;
}

export class ModelListDto {
  @ApiProperty() apiVersion!: string;
  @ApiProperty({ enum: ['ModelList'] }) kind!: 'ModelList';
  @ApiProperty({ type: [ModelDto] }) items!: ModelDocument[];
}

export function toModelResource(model: SavedModel): ModelDocument {
  const { document, name, namespace } = model;
  return withServerFields(model, {
    apiVersion: document.apiVersion ?? MODEL_API_VERSION,
    kind: 'Model',
    metadata: { displayName: null, labels: null, ...document.metadata, name, namespace },
    spec: { ...UNSET_SPEC, ...document.spec, modelType: modelTypeOf(document) },
    status: document.status ?? { state: 'Available' },
  });
}

/** Adds what the server says of a model, and never stores in its document. */
export function withServerFields({ revision, warnings = [] }: SavedModel, document: ModelDocument): ModelDocument {
  return {
    ...document,
    metadata: { ...document.metadata, resourceVersion: String(revision) },
    status: warnings.length === 0 ? document.status : { ...objectOrEmpty(document.status), warnings },
  };
}
