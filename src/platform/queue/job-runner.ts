import { setMaxListeners } from 'node:events';
import { Logger } from '@nestjs/common';
import type { Transaction } from '../database/database.js';
import { describeFault } from '../errors/describe-fault.js';
import { outageError } from '../errors/outage.js';
import type { Carrier } from './carrier.js';
import type { Room } from './fair-turns.js';
import type { JobHandler } from './job-handler.js';
import { LeaseLost } from './job-store.js';
import type { Job } from './job.entity.js';

const MAX_FAULTS: number = 3;

/** How a job is ended or put off, in a transaction of its own. */
export interface JobEndings {
  finish(job: Job, writeResult: (transaction: Transaction) => Promise<unknown>): Promise<void>;
  retry(job: Job, afterMs: number, faults: number): Promise<void>;
  /** A place has come free. */
  wake(): void;
}

interface RunningJob {
  readonly job: Job;
  readonly stop: AbortController;
  readonly done: Promise<void>;
}

/** Runs one queue's jobs in this process. It is also their carrier where there is no Valkey, or while that is down. */
export class JobRunner implements Carrier {
  private readonly logger: Logger = new Logger('queue');
  private readonly runs: Map<number, RunningJob> = new Map();

  constructor(
    private readonly handler: JobHandler,
    private readonly endings: JobEndings,
  ) {}

  get running(): Job[] {
    return [...this.runs.values()].map(({ job }) => job);
  }

  /** The end of this job's run, if it is running here. */
  endOf(id: number): Promise<void> | undefined {
    return this.runs.get(id)?.done;
  }

  withRoom(dispatch: (room: Room) => Promise<boolean>): Promise<boolean> {
    const taken: Map<number, number> = new Map();
    for (const { job } of this.runs.values()) taken.set(job.groupId, (taken.get(job.groupId) ?? 0) + 1);
    return dispatch({ places: this.handler.concurrency, placesInGroup: this.handler.concurrencyInGroup, taken });
  }

  async carry(jobs: readonly Job[]): Promise<void> {
    for (const job of jobs) void this.start(job);
  }

  /** Resolves when the run has ended, however it did. */
  start(job: Job): Promise<void> {
    const stop: AbortController = new AbortController();
    // A job may hand its signal to many calls at once.
    setMaxListeners(0, stop.signal);
    const done: Promise<void> = this.run(job, stop.signal).finally(() => {
      this.runs.delete(job.id);
      this.endings.wake();
    });
    this.runs.set(job.id, { job, stop, done });
    return done;
  }

  /** Gives running jobs a while to end before their signals fire. */
  async stop(graceMs: number): Promise<void> {
    const timer: NodeJS.Timeout = setTimeout(() => this.runs.forEach(({ stop }) => stop.abort()), graceMs);
    await Promise.all([...this.runs.values()].map(({ done }) => done));
    clearTimeout(timer);
  }

  private async run(job: Job, signal: AbortSignal): Promise<void> {
    try {
      if (job.faults < MAX_FAULTS) await this.handler.handle(job, signal);
      else await this.endings.finish(job, async (transaction) => this.handler.giveUp?.(transaction, job));
    } catch (error: unknown) {
      if (error instanceof LeaseLost) return;
      const isOutage: boolean = outageError(error) !== undefined;
      // An outage is logged once, by the part that is out, and is not the job's fault.
      if (!signal.aborted) {
        const { queue, subjectId } = job;
        this.logger[isOutage ? 'debug' : 'error']({
          msg: 'a job failed',
          queue,
          subjectId,
          fault: describeFault(error),
        });
      }
      const faults: number = job.faults + Number(!isOutage && !signal.aborted);
      // If even this fails, the lease runs out and has the same effect.
      await this.endings.retry(job, signal.aborted ? 0 : waitAfter(faults), faults).catch(() => undefined);
    }
  }
}

function waitAfter(faults: number): number {
  return faults === MAX_FAULTS ? 0 : Math.min(Math.max(faults, 1) * 1000, 60_000);
}
