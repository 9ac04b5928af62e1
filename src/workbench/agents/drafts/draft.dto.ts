import { ApiProperty } from '@nestjs/swagger';
import { QuestionDto } from '../../../gateway/decisions/execution.dto.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { CheckedLater, Nested, Text } from '../../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../../resources/resource.dto.js';
import { SampleDto } from '../../library/sample.dto.js';
import type { DraftEntity } from './draft.entity.js';

export class ProposalDto {
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME }) name!: string;
  @Text({ min: 0, max: 2000, optional: true }) description?: string;
  @CheckedLater({ type: QuestionDto }) question!: unknown;
  @Nested(SampleDto, { optional: true }) sample?: unknown;
}

export class DraftDto extends ProposalDto {
  @ApiProperty() id!: number;
  @ApiProperty() agent!: string;
  @ApiProperty() createdAt!: Date;
}

export function toDraftDto({ id, name, agent, createdAt, spec }: DraftEntity): DraftDto {
  const fields: JsonText = JsonText.parse(spec);
  const description: string | undefined = fields.member('description')?.value as string | undefined;
  return {
    id,
    name,
    agent,
    createdAt,
    description,
    question: fields.member('question'),
    sample: fields.member('sample'),
  };
}
