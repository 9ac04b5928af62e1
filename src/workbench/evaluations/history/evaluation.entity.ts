import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { AnswerNote } from '../../../gateway/decisions/answer.js';
import type { Condition } from '../../rules/condition.js';
import type { Situation } from '../../rules/situation.js';
import type { Outcome, Verdict } from '../../rules/verdict.js';
import type { Context } from '../context/context-builder.js';
import type { StepAnswer } from '../evaluator.js';

export type Source = 'binding' | 'preview' | 'api' | 'tool';
export const SOURCES: readonly Source[] = ['binding', 'preview', 'api', 'tool'];

/** A binding's outcome, or whether a decision that was asked on its own gave an answer. */
export type EvaluationOutcome = Outcome | 'answered' | 'unavailable';
export const OUTCOMES: readonly EvaluationOutcome[] = [
  'matched',
  'skipped',
  'fallback',
  'bypassed',
  'blocked',
  'answered',
  'unavailable',
];

/** It holds none of the message's text. */
export interface EvaluationDetail {
  readonly verdict?: Verdict;
  /** With the answers, all that is needed to run other rules on the same event. */
  readonly situation?: Situation;
  /** By step: the conditions of its rules as they stood, since a binding keeps no versions. */
  readonly conditions?: Readonly<Record<string, readonly Condition[]>>;
  /** In observe mode, what was done instead of the verdict. */
  readonly observed?: Verdict;
  readonly context?: Omit<Context, 'state' | 'history'>;
  /** For a preview: whether a live event would be held. */
  readonly isHeld?: boolean;
  readonly daemon?: string;
}

@Entity('evaluations')
export class EvaluationEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') source!: Source;
  @Column('integer', { nullable: true }) eventId!: number | null;
  @Column('varchar', { nullable: true }) binding!: string | null;
  /** The user, or for a tool call the agent. */
  @Column('varchar', { nullable: true }) askedBy!: string | null;
  @Column('varchar') outcome!: EvaluationOutcome;
  @Column('varchar', { nullable: true }) reason!: string | null;
  @Column('varchar', { nullable: true }) title!: string | null;
  @Column('integer') latencyMs!: number;
  @Column('integer', { nullable: true }) costNanos!: number | null;
  @Column('datetime') createdAt!: Date;
  @Column('simple-json') detail!: EvaluationDetail;
  /** The state as it was sent, less its messages. Read it through `HistoryService`, which puts them back. */
  @Column('text', { nullable: true, select: false }) input?: string | null;
  @Column('text', { nullable: true, select: false }) historyIds?: string | null;
}

/** A message as a model was sent it. It never changes, so all the evaluations that sent it share one row. */
@Entity('sent_entries')
export class SentEntryEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') digest!: string;
  /** No evaluation that needs it is newer than this. */
  @Column('datetime') neededUntil!: Date;
  @Column('text') json!: string;
}

/** What one decision answered. Its name is copied, so that a later edit or delete never relabels the record. */
@Entity('evaluation_steps')
export class EvaluationStepEntity {
  @PrimaryColumn('integer') evaluationId!: number;
  @PrimaryColumn('integer') position!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') step!: string;
  @Column('integer') decisionId!: number;
  @Column('varchar') decision!: string;
  @Column('integer', { nullable: true }) version!: number | null;
  /** Whether only selected members could see the decision, which still holds once it is deleted. */
  @Column('boolean') wasRestricted!: boolean;
  @Column('varchar', { nullable: true }) catalogId!: string | null;
  @Column('varchar', { nullable: true }) answeredBy!: string | null;
  @Column('simple-json') result!: StepAnswer['result'];
  @Column('simple-json', { nullable: true }) note!: AnswerNote | null;
}

export interface Evaluation extends EvaluationEntity {
  readonly steps: readonly EvaluationStepEntity[];
  /** The agents that a member has sent its message to since. */
  readonly releasedTo?: readonly string[];
}

@Entity('history_settings')
export class HistorySettingsEntity {
  @PrimaryColumn('integer') namespaceId!: number;
  /** Null follows the server's. */
  @Column('integer', { nullable: true }) retentionDays!: number | null;
  @Column('boolean') keepsText!: boolean;
}
