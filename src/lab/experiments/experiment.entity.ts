import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { ModelPointer } from '../../gateway/apps/app.js';
import type { Answer } from '../../gateway/decisions/answer.js';
import type { UnavailableReason } from '../../workbench/rules/result.js';
import type { RowStatus } from './result.js';

/** `stopped` means that something must be repaired first, such as the balance. It and `cancelled` can be resumed. */
export type ExperimentState = 'queued' | 'running' | 'completed' | 'cancelled' | 'stopped';
export const EXPERIMENT_STATES: readonly ExperimentState[] = ['queued', 'running', 'completed', 'cancelled', 'stopped'];
export const ACTIVE_STATES: readonly ExperimentState[] = ['queued', 'running'];

/** The `modelName` of answers that were imported without one. */
export const UNNAMED_MODEL: string = 'imported';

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
  /** Clients see `failed` as `stopped`, with a flag. They never see one that is `hidden`, while it is made or deleted. */
  @Column('varchar') state!: ExperimentState | 'failed' | 'hidden';
  @Column('text', { nullable: true }) message!: string | null;
  @Column('varchar', { nullable: true }) reason!: UnavailableReason | null;
  /** How many turns in a row have found the model failing. */
  @Column('integer') stalls!: number;
  /** What it paid for rows that have been deleted since. */
  @Column('integer') deletedRowsCostNanos!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime', { nullable: true }) endedAt!: Date | null;
}

/** An answer that has been paid for. It holds no text, and lasts as long as its decision. */
@Entity('stored_answers')
export class StoredAnswerEntity {
  @PrimaryColumn('integer') decisionId!: number;
  /** Of all that the model was sent. */
  @PrimaryColumn('varchar') digest!: string;
  /** The one that asked last, which need not ask again even if it is fresh. */
  @Column('integer', { nullable: true }) experimentId!: number | null;
  @Column('integer', { nullable: true }) costNanos!: number | null;
  @Column('integer') latencyMs!: number;
  @Column('varchar', { nullable: true }) answeredBy!: string | null;
  @Column('simple-json') result!: Answer;
}

/** What an experiment made of one row. */
@Entity('experiment_results')
export class ExperimentResultEntity {
  @PrimaryColumn('integer') experimentId!: number;
  @PrimaryColumn('integer') rowId!: number;
  @Column('varchar') status!: RowStatus;
  /** Whether its answer was not paid for again. */
  @Column('boolean') isReused!: boolean;
  @Column('integer', { nullable: true }) costNanos!: number | null;
  @Column('integer', { nullable: true }) latencyMs!: number | null;
  @Column('varchar', { nullable: true }) answeredBy!: string | null;
  /** As JSON text. */
  @Column('text', { nullable: true }) result!: string | null;
}
