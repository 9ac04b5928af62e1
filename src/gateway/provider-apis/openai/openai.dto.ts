import { ApiProperty, type ApiPropertyOptions, PickType } from '@nestjs/swagger';
import { CheckedLater, type FieldOptions, NestedList, OneOf, Text } from '../../../platform/validation/fields.js';
import { MetadataField } from '../../decisions/calls/metadata.js';
import { ExecutionDto } from '../../decisions/execution.dto.js';
import { MAX_LEVELS, MAX_OPTIONS, MAX_QUESTIONS } from '../../decisions/request-validator.js';
import { ModelReference } from '../sdk-call.js';

const TYPES: readonly OpenAiQuestionType[] = ['predicate', 'choice', 'score'];
export type OpenAiQuestionType = 'predicate' | 'choice' | 'score';

/** Above the context of any System One model. */
const MAX_DESCRIPTION: number = 250_000;
const MAX_NAME: number = 1000;

const TEXT_OR_LIST: ApiPropertyOptions = { oneOf: [{ type: 'string' }, { type: 'array', items: { type: 'object' } }] };
const TEXT_OR_FLAG: { oneOf: object[] } = { oneOf: [{ type: 'string' }, { type: 'boolean' }] };
const DROPPED: FieldOptions = { optional: true, description: 'Accepted, and not passed on' };

export class OpenAiChoiceDto {
  @CheckedLater(TEXT_OR_FLAG) value!: unknown;
  @Text({ min: 0, max: MAX_DESCRIPTION, optional: true }) description?: string;
}

export class OpenAiLevelDto {
  @Text({ max: MAX_DESCRIPTION }) label!: string;
  @Text({ min: 0, max: MAX_DESCRIPTION, optional: true }) description?: string;
}

export class OpenAiQuestionDto {
  @OneOf(TYPES) type!: OpenAiQuestionType;
  @Text({ min: 0, max: MAX_NAME, optional: true }) name?: string;
  @CheckedLater(TEXT_OR_LIST, { description: 'Text, or `input_text` and `input_json` parts' }) instructions!: unknown;
  @NestedList(OpenAiChoiceDto, { maxItems: MAX_OPTIONS, optional: true }) choices?: OpenAiChoiceDto[];
  @NestedList(OpenAiLevelDto, { maxItems: MAX_LEVELS, optional: true }) levels?: OpenAiLevelDto[];
}

export class OpenAiRequestDto {
  @ModelReference() model!: string;
  @CheckedLater(TEXT_OR_LIST, { description: 'Text, or user messages of `input_text` and `input_json` parts' })
  input!: unknown;
  @NestedList(OpenAiQuestionDto, { maxItems: MAX_QUESTIONS }) questions!: OpenAiQuestionDto[];
  @MetadataField() metadata?: object;
  @CheckedLater({ type: String }, DROPPED) safety_identifier?: unknown;
  @CheckedLater({ type: String }, DROPPED) prompt_cache_key?: unknown;
  @CheckedLater({ type: Object, additionalProperties: true }, DROPPED) prompt_cache_options?: unknown;
}

class OpenAiProbabilityDto {
  @ApiProperty({ oneOf: [...TEXT_OR_FLAG.oneOf, { type: 'integer' }], description: "An option, or a level's index" })
  value!: unknown;
  @ApiProperty({ required: false }) label?: string;
  @ApiProperty() probability!: number;
}

export class OpenAiAnswerDto {
  @ApiProperty({ enum: [...TYPES, 'refusal'] }) type!: string;
  @ApiProperty({ type: String, nullable: true }) name!: string | null;
  @ApiProperty({ required: false }) probability?: number;
  @ApiProperty({ required: false, ...TEXT_OR_FLAG }) choice?: unknown;
  @ApiProperty({ required: false }) score?: number;
  @ApiProperty({ required: false }) confidence?: number;
  @ApiProperty({ required: false, type: [OpenAiProbabilityDto] }) probabilities?: OpenAiProbabilityDto[];
}

export class OpenAiUsageDto {
  @ApiProperty() input_tokens!: number;
  @ApiProperty({ type: Object, additionalProperties: { type: 'number' } }) input_tokens_details!: object;
  @ApiProperty() output_tokens!: number;
  @ApiProperty({ type: Object, additionalProperties: { type: 'number' } }) output_tokens_details!: object;
  @ApiProperty() total_tokens!: number;
}

export class OpenAiDecisionDto extends PickType(ExecutionDto, ['notes']) {
  @ApiProperty({ description: 'As it was sent' }) model!: string;
  @ApiProperty({ type: [OpenAiAnswerDto], description: "In the questions' order" }) answers!: OpenAiAnswerDto[];
  @ApiProperty() usage!: OpenAiUsageDto;
}
