import { setTimeout } from 'node:timers/promises';
import { type Job as BullJob, Queue, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { withDeadline } from '../deadline.js';
import type { SharedRedis } from '../redis/shared-redis.js';
import { type Carrier, CarrierDown } from './carrier.js';
import type { Room } from './fair-turns.js';
import type { JobHandler } from './job-handler.js';
import type { JobRunner } from './job-runner.js';
import type { JobStore } from './job-store.js';
import type { Job } from './job.entity.js';
import type { WorkerRoster } from './worker-roster.js';

/** BullMQ passes a job on when its worker has not renewed its lock for this long. */
const LOCK_MS: number = 4000;

/** A replica's turn to dispatch ends by itself after this long, in case it has died. */
const TURN_MS: number = 2000;
const TURN_GAP_MS: number = 10;

/** After a failure, jobs are run where they are claimed for this long. */
const DOWN_MS: number = 1000;

/**
 * For replicas: BullMQ hands each of a queue's ready jobs to a worker, and notices a dead one. No more go in than the
 * workers have room for, so the table still decides whose turn it is.
 */
export class BullCarrier implements Carrier {
  private bull: Queue<Job> | undefined;
  private worker: Worker<Job> | undefined;
  private downUntil: number = 0;

  constructor(
    private readonly handler: JobHandler,
    private readonly store: JobStore,
    private readonly redis: SharedRedis,
    private readonly roster: WorkerRoster,
  ) {}

  /** Takes jobs from now on. BullMQ needs a connection whose commands wait out an outage. */
  work(runner: JobRunner, connection: Redis): void {
    const run = async ({ data, stalledCounter }: BullJob<Job>): Promise<void> => {
      await runner.endOf(data.id);
      // What Valkey kept through a freeze may long since have been done without it.
      const job: Job | undefined =
        this.worker && (await this.store.take(data, stalledCounter > 0 ? 'stalled' : 'queue'));
      if (job !== undefined) await runner.start(job);
    };
    this.worker = new Worker<Job>(this.handler.queue, run, {
      connection,
      prefix: this.redis.key('jobs'),
      concurrency: this.handler.concurrency,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 2,
      runRetryDelay: DOWN_MS,
    }).on('error', ignore);
  }

  async withRoom(dispatch: (room: Room) => Promise<boolean>): Promise<boolean> {
    if (performance.now() < this.downUntil) throw new CarrierDown();
    const { queue, concurrency, concurrencyInGroup } = this.handler;
    const [client, turn] = [this.redis.client!, this.redis.key(`dispatching:${queue}`)];
    // Replicas take turns, or each would fill the same room.
    const [hasTurn, workers] = await this.orDown(
      Promise.all([client.set(turn, this.redis.replica, 'PX', TURN_MS, 'NX'), this.roster.count()]),
    );
    try {
      if (!hasTurn) return true;
      const taken: Map<number, number> = await this.store.claimedByGroup(queue);
      return await dispatch({ places: concurrency * workers, placesInGroup: concurrencyInGroup * workers, taken });
    } finally {
      if (hasTurn) await client.del(turn).catch(ignore);
      // Under load, this lets many endings share the next turn.
      await setTimeout(TURN_GAP_MS);
    }
  }

  async carry(jobs: readonly Job[]): Promise<void> {
    this.bull ??= new Queue<Job>(this.handler.queue, {
      connection: this.redis.client!,
      prefix: this.redis.key('jobs'),
      skipVersionCheck: true,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    }).on('error', ignore);
    try {
      await this.orDown(this.bull.addBulk(jobs.map((data) => ({ name: data.queue, data }))));
    } catch (error: unknown) {
      await this.store.setLeases(jobs, 0);
      throw error;
    }
  }

  async close(): Promise<void> {
    const { worker } = this;
    this.worker = undefined;
    // By force, since a polite close would wait for a Valkey that is down.
    await worker?.close(true);
  }

  private orDown<Result>(command: Promise<Result>): Promise<Result> {
    return withDeadline({ ms: TURN_MS, onTimeout: () => new CarrierDown() }, () => command).catch(() => {
      this.downUntil = performance.now() + DOWN_MS;
      throw new CarrierDown();
    });
  }
}

/** `SharedRedis` logs an outage, once. */
function ignore(): void {}
