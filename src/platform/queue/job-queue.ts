import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database, type Transaction } from '../database/database.js';
import { Extensions } from '../extensions.js';
import { Settings } from '../settings/settings.js';
import { JOB_HANDLERS, type JobHandler } from './job-handler.js';
import { JobStore, LEASE_MS } from './job-store.js';
import type { Job, NewJob } from './job.entity.js';
import { QueueWorker } from './queue-worker.js';
import { Wakeups } from './wakeups.js';

/** How soon a job is noticed that was postponed, left by a dead worker, or whose wake-up was lost. */
const POLL_MS: number = 250;
const SHUTDOWN_GRACE_MS: number = 6000;

/** Durable background work. A job is added, and ended, in the transaction of the rows that it concerns. */
@Injectable()
export class JobQueue implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly store: JobStore;
  private readonly workers: Map<string, QueueWorker> = new Map();
  private timers: NodeJS.Timeout[] = [];

  constructor(
    private readonly database: Database,
    private readonly wakeups: Wakeups,
    private readonly settings: Settings,
    private readonly extensions?: Extensions,
  ) {
    this.store = new JobStore(database);
  }

  /** Says how a queue's jobs are done. */
  register(options: JobHandler): void {
    this.workers.set(
      options.queue,
      new QueueWorker(this.store, options, (job, afterMs) => this.postpone(job, afterMs)),
    );
  }

  onApplicationBootstrap(): void {
    if (this.settings.VERDICT_ROLE === 'api') return;
    for (const handler of this.extensions?.of(JOB_HANDLERS) ?? []) this.register(handler);
    for (const [queue, worker] of this.workers) this.wakeups.listen(queue, () => worker.wake());
    const wakeAll = (): void => this.workers.forEach((worker) => worker.wake());
    this.timers = [setInterval(wakeAll, POLL_MS).unref(), setInterval(() => this.renewLeases(), LEASE_MS / 4).unref()];
    wakeAll();
  }

  async add(transaction: Transaction, job: NewJob): Promise<void> {
    await this.store.add(transaction, job);
    this.wakeAfter(transaction, job.queue);
  }

  /** Stores a job's result and ends it, together, unless its lease has passed to another worker. */
  finish(job: Job, store?: (transaction: Transaction) => Promise<unknown>): Promise<void> {
    return this.database.write(async (transaction) => {
      const nextQueue: string | undefined = await this.store.remove(transaction, job);
      await store?.(transaction);
      if (nextQueue !== undefined) this.wakeAfter(transaction, nextQueue);
    }, 'grouped');
  }

  /** Like `finish`, but the job keeps its place and runs again later. */
  postpone(job: Job, afterMs: number, store?: (transaction: Transaction) => Promise<unknown>): Promise<void> {
    return this.database.write(async (transaction) => {
      await this.store.postpone(transaction, job, Date.now() + Math.round(afterMs));
      await store?.(transaction);
    });
  }

  /** Ends the wait of these groups' postponed jobs, because what they were waiting for has happened. */
  async hasten(transaction: Transaction, queue: string, groupIds: readonly number[]): Promise<void> {
    await this.store.hasten(transaction, queue, groupIds);
    this.wakeAfter(transaction, queue);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.wakeups.close();
    await Promise.all([...this.workers.values()].map((worker) => worker.stop(SHUTDOWN_GRACE_MS)));
    for (const timer of this.timers) clearInterval(timer);
  }

  private wakeAfter(transaction: Transaction, queue: string): void {
    this.database.afterCommit(transaction, () => this.wakeups.send(queue));
  }

  private renewLeases(): void {
    const ids: number[] = [...this.workers.values()].flatMap((worker) => worker.runningIds);
    // A lease that cannot be renewed runs out, and the fence keeps the job from being finished twice.
    if (ids.length > 0) this.store.renew(ids).catch(() => undefined);
  }
}
