import { ApiExtraModels, ApiProperty, getSchemaPath } from '@nestjs/swagger';
import { type Tie, TIES } from '../../gateway/catalog/ties.js';
import { QuestionDto } from '../../gateway/decisions/execution.dto.js';
import type { NamespaceKind } from '../../identity/teams/namespace.entity.js';
import { CheckedLater, type FieldOptions, Nested, OneOf, Text, TextList } from '../../platform/validation/fields.js';
import {
  MAX_NAME_LENGTH,
  RESOURCE_NAME,
  type ResourceSchemas,
  resourceSchemas,
  StatusDto,
  UseDto,
} from '../../resources/resource.dto.js';
import { SampleDto } from './sample.dto.js';

export class ModelReferenceDto {
  @Text({ max: 100 }) name!: string;
  @OneOf(['user', 'group', 'public'], {
    optional: true,
    description: "By default this namespace's own, then the public one",
  })
  type?: NamespaceKind;
  @Text({ max: 100, optional: true, description: "The team, for a team's model in a personal decision" })
  namespace?: string;
}

export function ModelField(options: FieldOptions = {}): PropertyDecorator {
  const oneOf: object[] = [{ type: 'string' }, { $ref: getSchemaPath(ModelReferenceDto) }];
  return CheckedLater({ oneOf }, { description: 'A catalog id, a name, or a name with its type', ...options });
}

export class SelectedMembersDto {
  @TextList({ max: 50, maxItems: 1000, description: "User names. The team's Owners always see it" }) members!: string[];
}

@ApiExtraModels(ModelReferenceDto, SelectedMembersDto)
export class DecisionSpecDto {
  @Text({ min: 0, max: 2000, optional: true }) description?: string;
  @ModelField() model!: unknown;
  @CheckedLater({ type: QuestionDto }) question!: unknown;
  @CheckedLater(
    { oneOf: [{ type: 'string', enum: ['everyone'] }, { $ref: getSchemaPath(SelectedMembersDto) }] },
    { optional: true, description: 'A save that leaves it out keeps it' },
  )
  visibility?: unknown;
  @Nested(SampleDto, { optional: true }) sample?: SampleDto;
}

export class AdoptionDto {
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true, description: 'In place of its own' })
  name?: string;
  @ModelField({ optional: true, description: 'By default, your default model among those that this namespace may use' })
  model?: unknown;
}

export type Payment = 'none' | 'balance' | 'provider_key';
export type ProviderState = 'ready' | 'missing_credentials' | 'insufficient_credits';

class DecisionStatusDto extends StatusDto {
  @ApiProperty({ enum: ['ready', 'access_revoked'] }) state!: 'ready' | 'access_revoked';
  @ApiProperty({ required: false, description: 'Why it cannot run, and what repairs it' }) message?: string;
  @ApiProperty() version!: number;
  @ApiProperty({ description: 'Who last saved it. Its usage is counted under their name' }) savedBy!: string;
  @ApiProperty({ required: false, description: 'Whether it stops when `savedBy` leaves or is deactivated' })
  tied?: boolean;
  @ApiProperty({ required: false, enum: TIES }) tiedBy?: Tie;
  @ApiProperty({ description: 'Names its model, even one that is gone or was registered again' })
  modelReference!: ModelReferenceDto;
  @ApiProperty({ required: false, description: 'The catalog id of its model' }) model?: string;
  @ApiProperty({ required: false, enum: ['none', 'balance', 'provider_key'], description: 'What a run draws on' })
  payment?: Payment;
  @ApiProperty({ required: false, enum: ['ready', 'missing_credentials', 'insufficient_credits'] })
  provider?: ProviderState;
  @ApiProperty({ type: [UseDto] }) usedBy!: UseDto[];
}

export const DECISION_SCHEMAS: ResourceSchemas = resourceSchemas('Decision', DecisionSpecDto, DecisionStatusDto);
