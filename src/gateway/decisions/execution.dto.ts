import { ApiExtraModels, ApiProperty, getSchemaPath } from '@nestjs/swagger';
import type { JsonText } from '../../platform/json/json-text.js';
import { CheckedLater, Text, type TextFormat } from '../../platform/validation/fields.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { toDollars } from '../billing/price.js';
import type { Usage } from '../billing/usage.js';
import { answerViews } from './answer-view.js';
import type { AnswerNote } from './answer.js';
import { MetadataField } from './calls/metadata.js';
import type { ExecutionOrder } from './execution-order.js';
import type { Execution } from './execution.service.js';
import { MODEL_ID } from './provider-client.js';
import { type DecisionRequest, QUESTION_TYPES } from './question.js';
import { parseDecisionRequest } from './request-validator.js';

export const MODEL_ID_FORMAT: TextFormat = {
  pattern: MODEL_ID,
  problem: 'must be a valid identifier, of letters, digits and . _ / : ~ @ -',
};

/** The OpenAPI schema of a state, an instruction or a description. */
export const CONTENT: { oneOf: object[] } = {
  oneOf: [{ type: 'string' }, { type: 'object', additionalProperties: true }, { type: 'array', items: {} }],
};

export class QuestionDto {
  @ApiProperty({ enum: QUESTION_TYPES, description: '`noul` is yes/no' }) type!: string;
  @ApiProperty(CONTENT) instructions!: unknown;
  @ApiProperty({
    required: false,
    oneOf: CONTENT.oneOf.slice(1),
    description: 'noul: optional `true` and `false`. choice: 1 to 255 options. score: 2 to 10 levels, lowest first',
  })
  criteria?: unknown;
}

@ApiExtraModels(QuestionDto)
export class ExecuteDto {
  @Text({ max: 128, format: MODEL_ID_FORMAT, description: 'An id from the catalog' }) model!: string;
  @CheckedLater(CONTENT, { description: 'What the questions are about' }) state!: unknown;
  @CheckedLater(
    { type: Object, additionalProperties: { $ref: getSchemaPath(QuestionDto) } },
    { description: '1 to 20, by name' },
  )
  questions!: unknown;
  @MetadataField() metadata?: object;
}

export class AnswerDto {
  @ApiProperty({ enum: [...QUESTION_TYPES, 'refusal'] }) type!: string;
  @ApiProperty({ required: false, description: 'The probability of yes' }) noul?: number;
  @ApiProperty({ required: false }) choice?: string;
  @ApiProperty({ required: false, description: 'The expected level, from 0' }) score?: number;
  @ApiProperty({ required: false }) confidence?: number;
  @ApiProperty({ required: false, type: Object, additionalProperties: { type: 'number' } }) probabilities?: object;
  @ApiProperty({ required: false, type: Object, additionalProperties: true }) legend?: object;
}

class UsageDto implements Usage {
  @ApiProperty({ required: false }) input_tokens?: number;
  @ApiProperty({ required: false }) output_tokens?: number;
  @ApiProperty({ required: false }) total_tokens?: number;
}

export class AnswerNoteDto implements AnswerNote {
  @ApiProperty() engine!: string;
  @ApiProperty({ enum: ['trained', 'similarity only', 'refused'] }) method!: AnswerNote['method'];
  @ApiProperty() examples!: number;
  @ApiProperty() truncated!: boolean;
  @ApiProperty({ required: false }) advice?: string;
}

@ApiExtraModels(AnswerDto, AnswerNoteDto)
export class ExecutionDto {
  @ApiProperty({ description: 'The catalog id' }) model!: string;
  @ApiProperty() request_id!: string;
  @ApiProperty() latency_ms!: number;
  @ApiProperty({ required: false }) usage?: UsageDto;
  @ApiProperty({ required: false, description: 'In dollars, if the model has a price' }) cost?: number;
  @ApiProperty({ type: Object, additionalProperties: { $ref: getSchemaPath(AnswerDto) } })
  answers!: ReadonlyMap<string, object>;
  @ApiProperty({
    required: false,
    type: Object,
    additionalProperties: { $ref: getSchemaPath(AnswerNoteDto) },
    description: 'From the embedded model only: how it reached each answer',
  })
  notes?: ReadonlyMap<string, AnswerNote>;
}

/** Checks a unified body. The state and the questions are taken from its text, so that they pass on intact. */
export function parseExecuteBody(body: JsonText): { model: string; request: DecisionRequest } {
  const { model } = parseDto(ExecuteDto, body.value);
  const fields: Map<string, JsonText> = new Map(body.members());
  return { model, request: parseDecisionRequest(fields.get('state'), fields.get('questions')) };
}

export function toExecutionDto({ model, request, requestId }: ExecutionOrder, execution: Execution): ExecutionDto {
  return {
    model: model.catalogId,
    request_id: requestId,
    latency_ms: execution.latencyMs,
    usage: execution.usage,
    cost: execution.costNanos === undefined ? undefined : toDollars(execution.costNanos),
    answers: answerViews(request.questions, execution.answers),
    notes: execution.notes,
  };
}
