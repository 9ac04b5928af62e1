import { ApiProperty } from '@nestjs/swagger';
import { answerView } from '../../gateway/decisions/answer-view.js';
import { MetadataField } from '../../gateway/decisions/calls/metadata.js';
import { AnswerDto, AnswerNoteDto, CONTENT, QuestionDto } from '../../gateway/decisions/execution.dto.js';
import { JsonText } from '../../platform/json/json-text.js';
import { CheckedLater, Nested, Text } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { ModelField } from '../library/decision.dto.js';
import { SampleDto } from '../library/sample.dto.js';
import type { DecisionRun } from './decision-runs.service.js';
import { ContextDto, type EvaluationDto, type StepDto, toEvaluationDto } from './history/evaluation.dto.js';

export class EvaluateDto {
  @CheckedLater(CONTENT, { description: 'Sent as it is' }) state!: unknown;
  @MetadataField() metadata?: object;
}

export class TryDecisionDto {
  @Nested(SampleDto, { optional: true, description: "By default, the decision's own" }) sample?: SampleDto;
  @CheckedLater({ type: QuestionDto }, { optional: true, description: 'An edit, to try before it is saved' })
  question?: unknown;
  @ModelField({ optional: true }) model?: unknown;
  @Text({ max: 20, optional: true, description: "The decision's. If it is stale, the try fails with 409" })
  resourceVersion?: string;
  @Text({ max: MAX_NAME_LENGTH, optional: true, description: "Runs it there, with the team's provider key" })
  daemon?: string;
}

export class DecisionRunDto {
  @ApiProperty({ enum: ['answered', 'unavailable'] }) status!: 'answered' | 'unavailable';
  @ApiProperty({ type: AnswerDto, required: false }) answer?: object;
  @ApiProperty({ required: false, description: 'Why there is no answer. It never means "no"' }) reason?: string;
  @ApiProperty({ required: false }) message?: string;
  @ApiProperty({ type: String, nullable: true, description: 'The version that answered, as the provider names it' })
  model!: string | null;
  @ApiProperty({ type: String, nullable: true }) catalogId!: string | null;
  @ApiProperty() decision!: string;
  @ApiProperty({ type: Number, nullable: true }) version!: number | null;
  @ApiProperty({ required: false }) note?: AnswerNoteDto;
  @ApiProperty() latencyMs!: number;
  @ApiProperty({ type: Number, nullable: true, description: 'In dollars. Null when it is unknown' }) cost!:
    number | null;
  @ApiProperty() evaluationId!: number;
}

export class TriedDecisionDto extends DecisionRunDto {
  @ApiProperty({ type: Object, ...CONTENT, description: 'Exactly what the model was sent' }) state!: JsonText;
  @ApiProperty({ required: false }) context?: ContextDto;
  @ApiProperty({ required: false }) daemon?: string;
}

export function toDecisionRunDto({ evaluation, answered, message }: DecisionRun): DecisionRunDto {
  const view: EvaluationDto = toEvaluationDto(evaluation);
  const { model, catalogId, decision, version, note }: StepDto = view.steps[0]!;
  return {
    status: answered ? 'answered' : 'unavailable',
    answer: answered && answerView(answered.question, answered.answer),
    reason: view.reason ?? undefined,
    message,
    model,
    catalogId,
    decision,
    version,
    note,
    latencyMs: view.latencyMs,
    cost: view.cost,
    evaluationId: view.id,
  };
}

export function toTriedDecisionDto(run: DecisionRun): TriedDecisionDto {
  const { context, daemon } = run.evaluation.detail;
  return { ...toDecisionRunDto(run), state: run.state, context, daemon };
}
