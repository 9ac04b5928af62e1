import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** Work that is still to be done. It is added with its subject, and deleted by the transaction that stores its result. */
@Entity('jobs')
export class JobEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('varchar') queue!: string;
  /** The id of the row to work on. */
  @Column('integer') subjectId!: number;
  /** Groups take turns, so that a slow or busy one cannot starve the rest. */
  @Column('integer') groupId!: number;
  /** Jobs in one lane run one at a time, in the order in which they were added. */
  @Column('varchar', { nullable: true }) lane!: string | null;
  /**
   * When it may next be claimed, in milliseconds. A claim moves this to the end of its lease, so a job that was lost
   * comes back by itself. Null while an earlier job has its lane.
   */
  @Column('integer', { nullable: true }) readyAt!: number | null;
  /** When `readyAt` was set. If this is in the future, the clock has gone back since. */
  @Column('integer') scheduledAt!: number;
  /** How many of its runs in a row have thrown. */
  @Column('integer') faults!: number;
  /** Stands for the current claim. A worker that holds an older one can no longer store a result. */
  @Column('varchar', { nullable: true }) holder!: string | null;
}

/** A job that has been claimed. */
export type Job = Pick<JobEntity, 'id' | 'queue' | 'subjectId' | 'groupId' | 'lane' | 'faults'> & {
  readonly holder: string;
};

export interface NewJob extends Pick<Job, 'queue' | 'subjectId' | 'groupId'> {
  readonly lane?: string;
  /** Adds nothing if a job is still waiting in the lane, since that one will find this work too. */
  readonly coalesces?: boolean;
  readonly afterMs?: number;
}
