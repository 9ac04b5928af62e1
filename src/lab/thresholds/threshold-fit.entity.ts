import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ModelPointer } from '../../gateway/apps/app.js';
import type { Condition } from '../../workbench/rules/condition.js';
import type { ThresholdPromise } from '../statistics/promise.js';
import type { Histogram, Share } from '../statistics/shift.js';
import type { Side } from '../statistics/threshold.js';

/** What a threshold was fitted on. It outlives the experiment. */
export interface AppliedFit {
  readonly experimentId: number;
  readonly decisionId: number;
  readonly version: number;
  readonly model: ModelPointer;
  /** The versions of the model that answered, as the provider names them. */
  readonly answeredBy: readonly string[];
  readonly answers: Histogram;
  /** How many of those answers met the condition. A fit of the first release does not say. */
  readonly share?: Share;
  readonly condition: Condition;
  readonly side: Side;
  readonly threshold: number;
  readonly promise: ThresholdPromise;
  readonly appliedBy: string;
  readonly appliedAt: string;
}

/** The fit that was last applied to one step of a binding. */
@Entity('threshold_fits')
export class ThresholdFitEntity {
  @PrimaryColumn('integer') bindingId!: number;
  @PrimaryColumn('varchar') step!: string;
  @Column('simple-json') fit!: AppliedFit;
  /** Whether the first release counted rows in it that back no promise. */
  @Column('boolean') isWithdrawn!: boolean;
}
