import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import type { RateLimiterRes } from 'rate-limiter-flexible';
import { overloaded, rateLimited } from '../../platform/errors/api-error.js';
import { type WindowCount, WindowCounts } from '../../platform/redis/window-counts.js';

const WINDOW_SECONDS: number = 15 * 60;
const FAILURES_BY_NAME_AND_ADDRESS: number = 10;
const FAILURES_BY_ADDRESS: number = 100;
/** Passwords are hashed a few at a time and anyone may try to log in, so the wait must be bounded. */
export const MAX_WAITING_LOGINS: number = 256;

type FailureLimit = [key: string, failures: number];

/** Counts failures by name and address together, so that a stranger cannot lock a user out from elsewhere. */
@Injectable()
export class LoginLimiter {
  private readonly failures: WindowCount;
  private waiting: number = 0;

  constructor(counts: WindowCounts) {
    this.failures = counts.named('logins', WINDOW_SECONDS);
  }

  async attempt(userName: string, address: string, check: () => Promise<boolean>): Promise<boolean> {
    const source: string = sourceOf(address);
    // Hashed, because people type their password as their name.
    const nameAndSource: string = hash('sha256', `${source} ${userName}`);
    const limits: FailureLimit[] = [
      [nameAndSource, FAILURES_BY_NAME_AND_ADDRESS],
      [source, FAILURES_BY_ADDRESS],
    ];
    await this.refuseIfSpent(limits);
    if (this.waiting >= MAX_WAITING_LOGINS) throw overloaded('Too many logins are waiting');
    this.waiting++;
    const passed: boolean = await check().finally(() => this.waiting--);

    // Guesses sent all at once pass the first test together. Those past the limit must not learn their result.
    if (passed) {
      await this.refuseIfSpent(limits);
      await this.failures.delete(nameAndSource);
    } else {
      await this.countFailure(limits);
    }
    return passed;
  }

  private async refuseIfSpent(limits: FailureLimit[]): Promise<void> {
    for (const [key, failures] of limits) refusePast(failures - 1, await this.failures.get(key));
  }

  /** Counts and checks in one step, so that guesses sent together cannot all pass the check first. */
  private async countFailure(limits: FailureLimit[]): Promise<void> {
    for (const [key, failures] of limits) refusePast(failures, await this.failures.penalty(key));
  }
}

/** Whoever has one IPv6 address has the rest of its /64 too. */
function sourceOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed: ipaddr.IPv4 | ipaddr.IPv6 = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}

function refusePast(most: number, count: RateLimiterRes | null): void {
  if (count !== null && count.consumedPoints > most && count.msBeforeNext > 0) {
    throw rateLimited('Too many failed logins', count.msBeforeNext);
  }
}
