import type { SharedRedis } from '../redis/shared-redis.js';

/** A worker that has not reported for this long is taken for dead. */
const ALIVE_MS: number = 6000;

/** The replicas that run jobs. Their number says how much room there is. */
export class WorkerRoster {
  private readonly key: string;

  constructor(private readonly redis: SharedRedis) {
    this.key = redis.key('workers');
  }

  async report(): Promise<void> {
    const now: number = Date.now();
    await this.redis
      .client!.multi()
      .zadd(this.key, now, this.redis.replica)
      .zremrangebyscore(this.key, 0, now - ALIVE_MS)
      .exec();
  }

  async leave(): Promise<void> {
    await this.redis.client!.zrem(this.key, this.redis.replica);
  }

  count(): Promise<number> {
    return this.redis.client!.zcount(this.key, Date.now() - ALIVE_MS, '+inf');
  }
}
