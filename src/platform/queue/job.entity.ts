import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

/** Work that is still to be done. It is deleted by the transaction that stores its result. */
@Entity('jobs')
export class JobEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('varchar') queue!: string;
  /** The id of the row to work on. */
  @Column('integer') subjectId!: number;
  /** Jobs of one group may take only part of a worker, so that a slow group cannot starve the rest. */
  @Column('integer') groupId!: number;
  /** Jobs in one lane run one at a time, in the order in which they were added. */
  @Column('varchar', { nullable: true }) lane!: string | null;
  /**
   * When it may next be claimed, in milliseconds. A claim moves this to the end of its lease, so a dead worker's jobs
   * come back by themselves. Null while an earlier job has its lane.
   */
  @Column('integer', { nullable: true }) readyAt!: number | null;
  /** How often it has been claimed. It fences off a worker whose lease has passed to another. */
  @Column('integer') claims!: number;
  @Column('varchar', { nullable: true }) holder!: string | null;
}

export type Job = Pick<JobEntity, 'id' | 'queue' | 'subjectId' | 'groupId' | 'lane' | 'claims'>;
export type NewJob = Pick<Job, 'queue' | 'subjectId' | 'groupId'> & { readonly lane?: string };
