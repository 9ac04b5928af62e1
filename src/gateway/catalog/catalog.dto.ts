import { ApiProperty } from '@nestjs/swagger';
import type { NamespaceKind } from '../../identity/teams/namespace.entity.js';
import { inListOrder } from './access-policy.js';
import { displayNameOf, envText, PROTOCOL_NAMES, type ProtocolName } from './model-document.js';
import type { Model } from './model.entity.js';

class CatalogPriceDto {
  @ApiProperty({ description: 'Dollars for a million input tokens' }) input!: number;
  @ApiProperty({ required: false }) output?: number;
}

class CatalogEntryDto {
  @ApiProperty({ description: 'What to save, and to send as `model`' }) id!: string;
  @ApiProperty() displayName!: string;
  @ApiProperty({ description: "The provider's name for the model" }) modelId!: string;
  @ApiProperty({ enum: PROTOCOL_NAMES }) protocol!: ProtocolName;
  @ApiProperty({ enum: ['user', 'group', 'public'] }) type!: NamespaceKind;
  @ApiProperty() namespace!: string;
  @ApiProperty({ required: false, description: "Only a public model's is charged to a balance" })
  price?: CatalogPriceDto;
}

export class CatalogDto {
  @ApiProperty({ type: Number, enum: [1] }) protocolVersion!: 1;
  @ApiProperty({
    description:
      'Your own, else a public one, else that of the team that you joined first, else the embedded one. Empty if there is none',
  })
  defaultModel!: string;
  @ApiProperty({ type: [CatalogEntryDto] }) models!: CatalogEntryDto[];
}

export function toCatalogDto(defaultFirst: readonly Model[]): CatalogDto {
  return {
    protocolVersion: 1,
    defaultModel: defaultFirst[0]?.catalogId ?? '',
    models: defaultFirst.toSorted(inListOrder).map(toCatalogEntryDto),
  };
}

function toCatalogEntryDto(model: Model): CatalogEntryDto {
  return {
    id: model.catalogId,
    displayName: displayNameOf(model),
    modelId: envText(model.document, 'model_id')!,
    protocol: model.document.spec.protocol as ProtocolName,
    type: model.type,
    namespace: model.namespace,
    price: (model.document.spec.price as CatalogPriceDto | null | undefined) ?? undefined,
  };
}
