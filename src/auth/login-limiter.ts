import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { ApiError } from '../platform/errors/api-error.js';

const WINDOW_SECONDS: number = 15 * 60;

type Allowance = [limiter: RateLimiterMemory, key: string];

/** Counts failures by name and address together, so that a stranger cannot lock a user out from elsewhere. */
@Injectable()
export class LoginLimiter {
  private readonly byNameAndAddress: RateLimiterMemory = new RateLimiterMemory({
    points: 10,
    duration: WINDOW_SECONDS,
  });
  private readonly byAddress: RateLimiterMemory = new RateLimiterMemory({ points: 100, duration: WINDOW_SECONDS });

  async attempt(userName: string, address: string, check: () => Promise<boolean>): Promise<boolean> {
    const source: string = sourceOf(address);
    const allowances: Allowance[] = [
      [this.byNameAndAddress, `${source} ${userName}`],
      [this.byAddress, source],
    ];
    await refuseIfSpent(allowances);
    const passed: boolean = await check();
    // Guesses sent all at once pass the first test together. Those past the limit must not learn their result.
    await refuseIfSpent(allowances);

    if (passed) await this.byNameAndAddress.delete(allowances[0]![1]);
    else await Promise.all(allowances.map(([limiter, key]) => limiter.penalty(key)));
    return passed;
  }
}

/** Whoever has one IPv6 address has the rest of its /64 too. */
function sourceOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed: ipaddr.IPv4 | ipaddr.IPv6 = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}

async function refuseIfSpent(allowances: Allowance[]): Promise<void> {
  for (const [limiter, key] of allowances) {
    const used: RateLimiterRes | null = await limiter.get(key);
    if (used === null || used.remainingPoints > 0 || used.msBeforeNext <= 0) continue;
    const retryAfterSeconds: number = Math.ceil(used.msBeforeNext / 1000);
    const message: string = `Too many failed logins. Try again in ${retryAfterSeconds} seconds`;
    throw new ApiError(429, 'rate_limited', message, { retryable: true, retryAfterSeconds });
  }
}
