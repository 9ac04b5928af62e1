import { Logger } from '@nestjs/common';
import { describeFault } from '../errors/describe-fault.js';
import { outageError } from '../errors/outage.js';
import type { JobHandler } from './job-handler.js';
import { type JobStore, LeaseLost } from './job-store.js';
import type { Job } from './job.entity.js';

const CLAIM_BATCH: number = 64;

/** Claims the ready jobs of one queue, as far as it has room, and runs them. */
export class QueueWorker {
  private readonly logger: Logger = new Logger('queue');
  private readonly running: Map<number, { job: Job; done: Promise<void>; stop: AbortController }> = new Map();
  private claiming: Promise<void> | undefined;
  private isWanted: boolean = false;
  private isStopped: boolean = false;

  constructor(
    private readonly store: JobStore,
    private readonly options: JobHandler,
    private readonly retry: (job: Job, afterMs: number) => Promise<void>,
  ) {}

  get runningIds(): number[] {
    return [...this.running.keys()];
  }

  wake(): void {
    this.isWanted = true;
    this.claiming ??= this.claimWhileWanted();
  }

  /** Claims nothing more, and gives running jobs a while to end before their signals fire. */
  async stop(graceMs: number): Promise<void> {
    this.isStopped = true;
    await this.claiming;
    const timer: NodeJS.Timeout = setTimeout(() => this.running.forEach(({ stop }) => stop.abort()), graceMs);
    await Promise.all([...this.running.values()].map(({ done }) => done));
    clearTimeout(timer);
  }

  private async claimWhileWanted(): Promise<void> {
    do {
      // Lets requests be read between claims, and lets the wakes of one burst share a claim.
      await new Promise(setImmediate);
      this.isWanted = false;
      if (!this.isStopped)
        await this.claim().catch((error: unknown) => this.report('jobs could not be claimed', error));
    } while (this.isWanted);
    this.claiming = undefined;
  }

  private async claim(): Promise<void> {
    const { queue, concurrency, concurrencyInGroup } = this.options;
    const room: number = Math.min(concurrency - this.running.size, CLAIM_BATCH);
    if (room === 0) return;

    const load: Map<number, number> = new Map();
    const takesPlace = ({ groupId }: Job): boolean => {
      load.set(groupId, (load.get(groupId) ?? 0) + 1);
      return load.get(groupId)! <= concurrencyInGroup;
    };
    for (const { job } of this.running.values()) takesPlace(job);
    const fullGroups: number[] = [...load]
      .filter(([, count]) => count >= concurrencyInGroup)
      .map(([groupId]) => groupId);

    const ready: Job[] = await this.store.ready(queue, fullGroups, room);
    const wanted: Job[] = ready.filter((job) => !this.running.has(job.id) && takesPlace(job));
    if (wanted.length === 0) return;
    for (const job of await this.store.claim(wanted)) {
      const stop: AbortController = new AbortController();
      this.running.set(job.id, { job, stop, done: this.run(job, stop.signal) });
    }
    this.isWanted ||= ready.length === room;
  }

  private async run(job: Job, signal: AbortSignal): Promise<void> {
    try {
      await this.options.handle(job, signal);
    } catch (error: unknown) {
      if (error instanceof LeaseLost) return;
      if (!signal.aborted) this.report('a job failed, and will be tried again', error, job);
      // If even this fails, the lease runs out and has the same effect.
      await this.retry(job, signal.aborted ? 0 : Math.min(job.claims * 1000, 60_000)).catch(() => undefined);
    } finally {
      this.running.delete(job.id);
      this.wake();
    }
  }

  private report(msg: string, error: unknown, job?: Job): void {
    // An outage is logged once, by the part that is out, and not for each job and each look.
    this.logger[outageError(error) ? 'debug' : 'error']({
      msg,
      queue: this.options.queue,
      subjectId: job?.subjectId,
      fault: describeFault(error),
    });
  }
}
