import type { Transaction } from '../database/database.js';
import { ExtensionPoint } from '../extensions.js';
import type { Job } from './job.entity.js';

/** Says how a queue's jobs are done. */
export interface JobHandler {
  readonly queue: string;
  /** The most jobs that one worker runs at once, in all and for one group. */
  readonly concurrency: number;
  readonly concurrencyInGroup: number;
  /** Must end by finishing or postponing the job. If it throws, the job is tried again. The signal fires at shutdown. */
  handle(job: Job, signal: AbortSignal): Promise<void>;
  /** Records that a job has thrown three times in a row. It runs in the transaction that ends the job. */
  giveUp?(transaction: Transaction, job: Job): Promise<unknown>;
}

export const JOB_HANDLERS: ExtensionPoint<JobHandler> = new ExtensionPoint();
