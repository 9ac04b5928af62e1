import { ApiProperty } from '@nestjs/swagger';
import { jsonListOf } from '../../platform/json/json-list.js';
import { Price, priceOf } from '../billing/price.js';
import type { ModelsByUse } from '../catalog/callable-models.js';
import { displayNameOf, envText, modelTypeOf } from '../catalog/model-document.js';
import { referencesTo, sourceOf } from '../catalog/model-reference.js';
import type { ModelEntity } from '../catalog/model.entity.js';

const WHAT_TO_SEND: string = "What to send as `model`: the model's name, or its catalog id if the name is ambiguous";

class TypeSafeModelDto {
  @ApiProperty({ description: WHAT_TO_SEND }) name!: string;
  @ApiProperty() description!: string;
  @ApiProperty({ format: 'date', description: 'The day that it was added to Verdict' }) release_date!: string;
}

class OpenAiModelDto {
  @ApiProperty({ description: WHAT_TO_SEND }) id!: string;
  @ApiProperty({ enum: ['model'] }) object!: 'model';
  @ApiProperty({ description: 'When it was added to Verdict, in Unix seconds' }) created!: number;
  @ApiProperty({ description: '`personal`, `public`, or `team` and its name' }) owned_by!: string;
  @ApiProperty({ enum: ['decision', 'llm'] }) model_type!: string;
  @ApiProperty() catalog_id!: string;
  @ApiProperty({ required: false }) price?: Price;
}

export class SdkModelListDto {
  @ApiProperty({ enum: ['list'] }) object!: 'list';
  @ApiProperty({ type: [OpenAiModelDto], description: "For OpenAI's SDK: decision models, then chat models" })
  data!: OpenAiModelDto[];
  @ApiProperty({ type: [TypeSafeModelDto], description: "For TypeSafe's SDK: decision models" })
  models!: TypeSafeModelDto[];
}

export async function toSdkModelListDto({ decision, chat }: ModelsByUse): Promise<object> {
  const references: string[] = [...referencesTo(decision), ...referencesTo(chat)];
  return {
    object: 'list',
    data: await jsonListOf([...decision, ...chat], (model, index) => toOpenAiModel(model, references[index]!)),
    models: await jsonListOf(decision, (model, index) => toTypeSafeModel(model, references[index]!)),
  };
}

function toOpenAiModel(model: ModelEntity, reference: string): OpenAiModelDto {
  return {
    id: reference,
    object: 'model',
    created: Math.floor(model.createdAt.getTime() / 1000),
    owned_by: sourceOf(model),
    model_type: modelTypeOf(model.document),
    catalog_id: model.catalogId,
    price: priceOf(model),
  };
}

function toTypeSafeModel(model: ModelEntity, reference: string): TypeSafeModelDto {
  return {
    name: reference,
    description: `${displayNameOf(model)} (${envText(model.document, 'model_id')}, ${sourceOf(model)})`,
    release_date: model.createdAt.toISOString().slice(0, 10),
  };
}
