import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { CONTENT, QuestionDto } from '../../../gateway/decisions/execution.dto.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { CheckedLater, Id } from '../../../platform/validation/fields.js';
import { ModelReferenceDto } from '../decision.dto.js';
import { type Change, referenceTo } from './changes.js';
import type { DecisionVersionEntity } from './decision-version.entity.js';

const ANY_JSON: ApiPropertyOptions = {
  required: false,
  nullable: true,
  oneOf: [...CONTENT.oneOf, { type: 'number' }, { type: 'boolean' }],
};

export class DiffQuery {
  @Id({ optional: true, description: 'By default, the version before `to`' }) from?: number;
  @Id({ optional: true, description: 'By default, the current version' }) to?: number;
}

export class RestoreDto {
  @CheckedLater(
    { type: String },
    { optional: true, description: "The decision's. If it is stale, the restore fails with 409" },
  )
  resourceVersion?: unknown;
}

export class VersionDto {
  @ApiProperty() version!: number;
  @ApiProperty({ type: ModelReferenceDto }) model!: object;
  @ApiProperty({ type: QuestionDto }) question!: JsonText;
  @ApiProperty() savedBy!: string;
  @ApiProperty() createdAt!: Date;
}

export class ChangeDto implements Change {
  @ApiProperty() field!: string;
  @ApiProperty({ enum: ['added', 'removed', 'changed', 'reordered'] }) kind!: Change['kind'];
  @ApiProperty(ANY_JSON) before?: unknown;
  @ApiProperty(ANY_JSON) after?: unknown;
}

export class DiffDto {
  @ApiProperty() from!: number;
  @ApiProperty() to!: number;
  @ApiProperty({ type: [ChangeDto] }) changes!: Change[];
}

export function toVersionDto({ version, model, question, savedBy, createdAt }: DecisionVersionEntity): VersionDto {
  return { version, model: referenceTo(model), question: JsonText.parse(question), savedBy, createdAt };
}
