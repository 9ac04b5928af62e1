import { type JobsOptions, Queue, type QueueOptions, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { SharedRedis } from '../redis/shared-redis.js';
import { LocalWakeups, type Wakeups } from './wakeups.js';

/** However many jobs there are, at most one wake-up waits behind the one being taken. */
const WAKE_UP: JobsOptions = {
  deduplication: { id: 'wake', keepLastIfActive: true },
  removeOnComplete: true,
  removeOnFail: true,
};
/** How soon a wake-up is taken back from a replica that died holding it. */
const STALLED_MS: number = 5000;

interface Outbox {
  readonly queue: Queue;
  isSending: boolean;
  isWanted: boolean;
}

/** For replicas: each queue is a BullMQ queue of empty jobs, and whichever worker takes one claims from the database. */
export class BullWakeups implements Wakeups {
  private readonly connection: Redis;
  private readonly options: Pick<QueueOptions, 'connection' | 'prefix'>;
  private readonly outboxes: Map<string, Outbox> = new Map();
  private readonly workers: Worker[] = [];
  private readonly whileDown: LocalWakeups = new LocalWakeups();

  constructor(redis: SharedRedis) {
    // BullMQ needs commands that wait out an outage.
    this.connection = redis.connect({ maxRetriesPerRequest: null }).setMaxListeners(0);
    this.options = { connection: this.connection, prefix: redis.key('queue') };
  }

  listen(queue: string, wake: () => void): void {
    this.whileDown.listen(queue, wake);
    const worker: Worker = new Worker(queue, async () => wake(), {
      ...this.options,
      lockDuration: STALLED_MS,
      stalledInterval: STALLED_MS,
      runRetryDelay: 1000,
    });
    this.workers.push(worker.on('error', ignore));
  }

  send(queue: string): void {
    if (this.connection.status !== 'ready') return this.whileDown.send(queue);
    const outbox: Outbox = this.outboxOf(queue);
    outbox.isWanted = true;
    if (!outbox.isSending) void drain(outbox);
  }

  async close(): Promise<void> {
    await this.whileDown.close();
    // By force, since a polite close would wait for a Redis that is down.
    await Promise.all(this.workers.map((worker) => worker.close(true)));
  }

  private outboxOf(name: string): Outbox {
    if (!this.outboxes.has(name)) {
      const queue: Queue = new Queue(name, { ...this.options, streams: { events: { maxLen: 100 } } });
      this.outboxes.set(name, { queue: queue.on('error', ignore), isSending: false, isWanted: false });
    }
    return this.outboxes.get(name)!;
  }
}

/** One at a time, so that a burst shares a wake-up and nothing piles up behind a silent Redis. */
async function drain(outbox: Outbox): Promise<void> {
  outbox.isSending = true;
  while (outbox.isWanted) {
    outbox.isWanted = false;
    await outbox.queue.add('wake', {}, WAKE_UP).catch(ignore);
  }
  outbox.isSending = false;
}

/** `SharedRedis` logs an outage, once. */
function ignore(): void {}
