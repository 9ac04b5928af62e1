import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { Redis } from 'ioredis';
import { IsNull, Not } from 'typeorm';
import { Database, type Transaction } from '../database/database.js';
import { Extensions } from '../extensions.js';
import { SharedRedis } from '../redis/shared-redis.js';
import { Settings } from '../settings/settings.js';
import type { BullCarrier } from './bull-carrier.js';
import type { Carrier } from './carrier.js';
import { Dispatcher } from './dispatcher.js';
import { JOB_HANDLERS } from './job-handler.js';
import { type JobEndings, JobRunner } from './job-runner.js';
import { JobStore, LEASE_MS } from './job-store.js';
import { type Job, JobEntity, type NewJob } from './job.entity.js';
import { WorkerRoster } from './worker-roster.js';

/** How soon a job is found that nobody was woken for, such as one that a dead replica had put off. */
const POLL_MS: number = 2000;

/** While Valkey is down, looking is the only way to learn of another replica's jobs. */
const POLL_IN_OUTAGE_MS: number = 250;

const SHUTDOWN_GRACE_MS: number = 6000;

type ResultWriter = (transaction: Transaction) => Promise<unknown>;

/**
 * Durable background work. A job is added, and ended, in the transaction of the rows that it concerns. The table says
 * what is ready, and BullMQ or this process runs it, so losing either loses time and no work.
 */
@Injectable()
export class JobQueue implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly store: JobStore;
  private readonly dispatchers: Map<string, Dispatcher> = new Map();
  private readonly runners: JobRunner[] = [];
  private readonly bulls: BullCarrier[] = [];
  private readonly roster: WorkerRoster | undefined;
  private timers: NodeJS.Timeout[] = [];
  /** The clock's lead over the process's own steady time. It falls when the clock is set back. */
  private clockLeadMs: number = Infinity;

  constructor(
    private readonly database: Database,
    private readonly redis: SharedRedis,
    private readonly extensions: Extensions,
    private readonly settings: Settings,
  ) {
    this.store = new JobStore(database);
    this.roster = redis.client && new WorkerRoster(redis);
  }

  async onApplicationBootstrap(): Promise<void> {
    const isWorker: boolean = this.settings.VERDICT_ROLE !== 'api';
    // A single server never loads BullMQ.
    const bull: typeof import('./bull-carrier.js') | undefined = this.roster && (await import('./bull-carrier.js'));
    const connection: Redis | undefined =
      bull && isWorker ? this.redis.connect({ maxRetriesPerRequest: null }).setMaxListeners(0) : undefined;
    for (const handler of this.extensions.of(JOB_HANDLERS)) {
      const runner: JobRunner = new JobRunner(handler, this.endingsOf(handler.queue));
      const carrier: BullCarrier | undefined =
        bull && new bull.BullCarrier(handler, this.store, this.redis, this.roster!);
      if (connection) carrier!.work(runner, connection);
      const carriers: Carrier[] = [...(carrier ? [carrier] : []), ...(isWorker ? [runner] : [])];
      this.dispatchers.set(
        handler.queue,
        new Dispatcher(handler.queue, this.store, carriers, (id) => runner.endOf(id) !== undefined),
      );
      this.runners.push(runner);
      if (carrier) this.bulls.push(carrier);
    }
    if (!isWorker) return;

    const isValkeyDown = (): boolean => this.redis.client !== undefined && this.redis.client.status !== 'ready';
    this.timers = [
      setInterval(() => void this.poll(), POLL_MS),
      setInterval(() => void (isValkeyDown() && this.poll()), POLL_IN_OUTAGE_MS),
      setInterval(() => this.renewLeases(), LEASE_MS / 4),
    ].map((timer) => timer.unref());
    await this.poll();
  }

  async add(transaction: Transaction, job: NewJob): Promise<void> {
    await this.store.add(transaction, job);
    this.wakeAfter(transaction, job.queue, job.afterMs);
  }

  /** Stores a job's result and ends it, together, unless its lease has passed to another worker. */
  finish(job: Job, writeResult?: ResultWriter): Promise<void> {
    return this.database.write(async (transaction) => {
      const nextQueue: string | undefined = await this.store.remove(transaction, job);
      await writeResult?.(transaction);
      if (nextQueue !== undefined) this.wakeAfter(transaction, nextQueue);
    }, 'grouped');
  }

  /** Like `finish`, but the job keeps its place and runs again later. */
  postpone(job: Job, afterMs: number, writeResult?: ResultWriter): Promise<void> {
    return this.putOff(job, Math.round(afterMs), 0, writeResult);
  }

  /** Ends the wait of these groups' postponed jobs, or only of those that have more than `beyondMs` of it left. */
  async hasten(
    transaction: Transaction,
    queue: string,
    groupIds: readonly number[],
    beyondMs: number = 0,
  ): Promise<void> {
    await this.store.hasten(transaction, queue, groupIds, beyondMs);
    this.wakeAfter(transaction, queue);
  }

  /** How many of this job's group are ready, running or put off. */
  countWaiting({ queue, groupId }: Job): Promise<number> {
    return this.database.read.countBy(JobEntity, { queue, groupId, readyAt: Not(IsNull()) });
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([...this.dispatchers.values()].map((dispatcher) => dispatcher.stop()));
    this.dispatchers.clear();
    await Promise.all([this.roster?.leave().catch(() => undefined), ...this.bulls.map((bull) => bull.close())]);
    await Promise.all(this.runners.map((runner) => runner.stop(SHUTDOWN_GRACE_MS)));
    for (const timer of this.timers) clearInterval(timer);
  }

  private endingsOf(queue: string): JobEndings {
    return {
      finish: (job, writeResult) => this.finish(job, writeResult),
      retry: (job, afterMs, faults) => this.putOff(job, afterMs, faults),
      wake: () => this.dispatchers.get(queue)?.wake(),
    };
  }

  private putOff(job: Job, afterMs: number, faults: number, writeResult?: ResultWriter): Promise<void> {
    return this.database.write(async (transaction) => {
      await this.store.postpone(transaction, job, afterMs, faults);
      await writeResult?.(transaction);
      this.wakeAfter(transaction, job.queue, afterMs);
    }, 'grouped');
  }

  private wakeAfter(transaction: Transaction, queue: string, afterMs: number = 0): void {
    const wake = (): void => this.dispatchers.get(queue)?.wake();
    // A timer may fire a millisecond early.
    this.database.afterCommit(transaction, afterMs === 0 ? wake : (): unknown => setTimeout(wake, afterMs + 2).unref());
  }

  private async poll(): Promise<void> {
    if (this.dispatchers.size === 0) return;
    await this.roster?.report().catch(() => undefined);
    try {
      const leadMs: number = Date.now() - performance.now();
      if (leadMs < this.clockLeadMs - POLL_MS) await this.store.followClock();
      this.clockLeadMs = leadMs;
      for (const queue of await this.store.queuesWithReadyJobs()) this.dispatchers.get(queue)?.wake();
    } catch {
      // The database is out, which it has logged, and the next poll tries again.
    }
  }

  private renewLeases(): void {
    const running: Job[] = this.runners.flatMap((runner) => runner.running);
    // A lease that cannot be renewed runs out, and the fence keeps the job from being finished twice.
    if (running.length > 0) this.store.setLeases(running, LEASE_MS).catch(() => undefined);
  }
}
