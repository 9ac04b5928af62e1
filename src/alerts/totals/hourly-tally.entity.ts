import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { Tally } from './tally.js';

/** One namespace's evaluations in one hour. It holds no text, and names no decision. */
@Entity('hourly_tallies')
export class HourlyTallyEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('datetime') hour!: Date;
  /** Evaluations are tallied in the order of their ids, so the highest of these says how far that has got. */
  @Column('integer') lastEvaluationId!: number;
  @Column('simple-json') tally!: Tally;
}
