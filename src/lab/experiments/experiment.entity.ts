import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Answer, Refusal } from '../../gateway/decisions/answer.js';
import type { ExplainedUnavailable } from '../../workbench/evaluations/unavailability.js';
import type { ModelPointer } from '../../workbench/library/decision.js';
import type { Prediction } from '../statistics/prediction.js';

/** `stopped` means that something must be repaired first, such as the balance. It and `cancelled` can be resumed. */
export type ExperimentState = 'queued' | 'running' | 'completed' | 'cancelled' | 'stopped';
export const EXPERIMENT_STATES: readonly ExperimentState[] = ['queued', 'running', 'completed', 'cancelled', 'stopped'];
export const ACTIVE_STATES: readonly ExperimentState[] = ['queued', 'running'];

/** `example` is a row that the question holds as an example, which would flatter the model and is not asked. */
export type RowStatus = 'pending' | 'answered' | 'refused' | 'unavailable' | 'example';
export const ROW_STATUSES: readonly RowStatus[] = ['pending', 'answered', 'refused', 'unavailable', 'example'];

export type RowResult = Prediction | Refusal | ExplainedUnavailable;

/** One version of a decision, on one model, over the rows that a dataset had when it began. */
@Entity('experiments')
export class ExperimentEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') datasetId!: number;
  @Column('integer') version!: number;
  /** Null for answers that were recorded elsewhere. */
  @Column('simple-json', { nullable: true }) model!: ModelPointer | null;
  @Column('varchar') modelName!: string;
  @Column('integer') runnerId!: number;
  @Column('varchar') startedBy!: string;
  /** Whether it asks again where an answer is stored. */
  @Column('boolean') isFresh!: boolean;
  @Column('varchar') state!: ExperimentState;
  @Column('text', { nullable: true }) message!: string | null;
  /** How many turns in a row have met a rate limit and got no answer. */
  @Column('integer') stalls!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime', { nullable: true }) endedAt!: Date | null;
}

/** An answer that has been paid for. It holds no text, and lasts as long as its decision. */
@Entity('stored_answers')
export class StoredAnswerEntity {
  @PrimaryColumn('integer') decisionId!: number;
  /** Of all that the model was sent. */
  @PrimaryColumn('varchar') digest!: string;
  @Column('integer', { nullable: true }) costNanos!: number | null;
  @Column('integer') latencyMs!: number;
  @Column('varchar', { nullable: true }) answeredBy!: string | null;
  @Column('simple-json') result!: Answer;
}

/** What came of asking about one row. */
export interface Reply {
  readonly result: RowResult;
  readonly answeredBy: string | null;
  readonly latencyMs: number | null;
  readonly costNanos: number | null;
}

export function statusOf({ type }: RowResult): RowStatus {
  if (type === 'refusal') return 'refused';
  return type === 'unavailable' ? type : 'answered';
}
