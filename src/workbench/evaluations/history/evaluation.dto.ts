import { ApiProperty } from '@nestjs/swagger';
import { toDollars } from '../../../gateway/billing/price.js';
import { AnswerDto, AnswerNoteDto, CONTENT, QuestionDto } from '../../../gateway/decisions/execution.dto.js';
import { JsonText } from '../../../platform/json/json-text.js';
import { CursorQuery } from '../../../platform/validation/cursor.js';
import { Flag, Id, OneOf, Text, Whole } from '../../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../../resources/resource.dto.js';
import { ROOT } from '../../rules/chain.js';
import { explain } from '../../rules/verdict.js';
import {
  type Evaluation,
  type EvaluationOutcome,
  type EvaluationStepEntity,
  OUTCOMES,
  type Source,
  SOURCES,
} from './evaluation.entity.js';

export class EvaluationListQuery extends CursorQuery {
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) binding?: string;
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) decision?: string;
  @OneOf(OUTCOMES, { optional: true }) outcome?: EvaluationOutcome;
  @OneOf(SOURCES, { optional: true }) source?: Source;
  @Id({ optional: true }) event?: number;
}

export class HistorySettingsDto {
  @Whole({ min: 1, max: 3650, optional: true, description: "Left out, the server's applies" }) retentionDays?: number;
  @Flag({ optional: true, description: "If false, a message's text is not kept once it has been handled" })
  keepText: boolean = true;
}

export class HistoryStatusDto extends HistorySettingsDto {
  @ApiProperty() serverRetentionDays!: number;
}

export class ContextDto {
  @ApiProperty({ description: 'The size of the state' }) bytes!: number;
  @ApiProperty({ description: 'The room that the model had for it' }) budget!: number;
  @ApiProperty({ description: 'If false, nothing was sent' }) fits!: boolean;
  @ApiProperty() partial!: boolean;
  @ApiProperty({ type: [String], description: 'What was cut or missing' }) reasons!: readonly string[];
  @ApiProperty() omittedMessages!: number;
}

export class StepDto {
  @ApiProperty() step!: string;
  @ApiProperty() decision!: string;
  @ApiProperty({ type: Number, nullable: true, description: 'Null for an edit that was not saved' }) version!:
    number | null;
  @ApiProperty({ description: 'Whether its answer counted' }) reached!: boolean;
  @ApiProperty({ type: String, nullable: true, description: 'The version that answered, as the provider names it' })
  model!: string | null;
  @ApiProperty({ type: String, nullable: true }) catalogId!: string | null;
  @ApiProperty({ type: AnswerDto, required: false }) answer?: object;
  @ApiProperty({ required: false, description: 'Why there is no answer' }) reason?: string;
  @ApiProperty({ required: false }) message?: string;
  @ApiProperty({ required: false }) note?: AnswerNoteDto;
  @ApiProperty({ type: QuestionDto, required: false, description: 'As it was asked. Lists leave it out' })
  question?: JsonText;
  @ApiProperty({
    type: [Object],
    required: false,
    description: "The `when` of each of the step's rules, as it stood. Lists leave it out",
  })
  conditions?: readonly object[];
  @ApiProperty({ required: false, description: 'Whether the decision has been deleted since. Lists leave it out' })
  isDeleted?: boolean;
}

class MatchedRuleDto {
  @ApiProperty() step!: string;
  @ApiProperty({ description: "Its index in the step's list" }) rule!: number;
  @ApiProperty({ type: [String] }) options!: readonly string[];
}

export class EvaluationDto {
  @ApiProperty() id!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ enum: SOURCES }) source!: Source;
  @ApiProperty({ type: Number, nullable: true }) eventId!: number | null;
  @ApiProperty({ type: String, nullable: true }) binding!: string | null;
  @ApiProperty({ enum: ['enforce', 'observe'] }) mode!: 'enforce' | 'observe';
  @ApiProperty({ type: String, nullable: true, description: 'The user, or for a tool call the agent' }) askedBy!:
    string | null;
  @ApiProperty({ type: String, nullable: true }) title!: string | null;
  @ApiProperty({ enum: OUTCOMES }) outcome!: EvaluationOutcome;
  @ApiProperty({ type: String, nullable: true }) reason!: string | null;
  @ApiProperty({ required: false, description: 'The reason, as a sentence' }) explanation?: string;
  @ApiProperty({ type: [String], description: 'Who was chosen' }) agents!: readonly string[];
  @ApiProperty({ type: [String], required: false, description: 'In observe mode, who got it instead' })
  deliveredTo?: readonly string[];
  @ApiProperty({ type: [String], required: false, description: 'Who got it later, on the word of a member' })
  releasedTo?: readonly string[];
  @ApiProperty({ required: false, description: 'For a preview: whether a live event would be held' }) held?: boolean;
  @ApiProperty({ type: Object, required: false }) runtime?: object;
  @ApiProperty({ type: [String], description: 'The steps whose answers counted' }) path!: readonly string[];
  @ApiProperty({ type: [MatchedRuleDto] }) matched!: readonly MatchedRuleDto[];
  @ApiProperty({ type: [StepDto] }) steps!: StepDto[];
  @ApiProperty({ required: false }) context?: ContextDto;
  @ApiProperty({ required: false, description: 'The daemon that called the model, if the server did not' })
  daemon?: string;
  @ApiProperty() latencyMs!: number;
  @ApiProperty({ type: Number, nullable: true, description: 'In dollars. Null when it is unknown' }) cost!:
    number | null;
  @ApiProperty({
    type: Object,
    ...CONTENT,
    required: false,
    description: 'The state that was sent. Lists leave it out',
  })
  input?: JsonText;
}

export function toEvaluationDto(evaluation: Evaluation): EvaluationDto {
  const { id, createdAt, source, eventId, binding, askedBy, title, outcome, reason, latencyMs, costNanos } = evaluation;
  const { verdict, observed, context, daemon, isHeld } = evaluation.detail;
  const path: readonly string[] = verdict?.path ?? [ROOT];
  const steps: StepDto[] = evaluation.steps.map((step) => toStepDto(step, path));
  return {
    id,
    createdAt,
    source,
    eventId,
    binding,
    mode: observed === undefined ? 'enforce' : 'observe',
    askedBy,
    title,
    outcome,
    reason,
    explanation: verdict ? explain(verdict) : steps[0]?.message,
    agents: verdict?.agents ?? [],
    deliveredTo: observed?.agents,
    releasedTo: evaluation.releasedTo,
    held: isHeld,
    runtime: verdict?.runtime,
    path,
    matched: verdict?.matched ?? [],
    steps,
    context,
    daemon,
    latencyMs,
    cost: costNanos === null ? null : toDollars(costNanos),
  };
}

function toStepDto(
  { step, decision, version, answeredBy, catalogId, result, note }: EvaluationStepEntity,
  path: readonly string[],
): StepDto {
  return {
    step,
    decision,
    version,
    reached: path.includes(step),
    model: answeredBy,
    catalogId,
    ...(result.type === 'unavailable' ? { reason: result.reason, message: result.message } : { answer: result }),
    note: note ?? undefined,
  };
}
