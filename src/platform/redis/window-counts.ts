import { Injectable } from '@nestjs/common';
import { type RateLimiterAbstract, RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import { SharedRedis } from './shared-redis.js';

/** Counts by key, each of which starts again a fixed time after its first addition. */
export type WindowCount = Pick<RateLimiterAbstract, 'get' | 'penalty' | 'delete' | 'set'>;

/** The counts behind every rate limit. Replicas share them, and each keeps its own while Redis is down. */
@Injectable()
export class WindowCounts {
  constructor(private readonly redis: SharedRedis) {}

  named(name: string, seconds: number): WindowCount {
    // Callers compare the count with their own limit, since each key may have a different one.
    const options: { points: number; duration: number } = { points: Number.MAX_SAFE_INTEGER, duration: seconds };
    const own: RateLimiterMemory = new RateLimiterMemory(options);
    if (this.redis.client === undefined) return own;
    return new RateLimiterRedis({
      ...options,
      storeClient: this.redis.client,
      keyPrefix: this.redis.key(name),
      insuranceLimiter: own,
    });
  }
}
