import type { IncomingHttpHeaders } from 'node:http';
import { type FailedAttempt, meansAway, requestedWait } from '../../../platform/outbound/attempt.js';

/** A token can be corrected, and a conflict can pass. */
const WORTH_RETRYING: readonly number[] = [401, 403, 408, 409, 425];
/** GitHub's quota is hourly. */
const LONGEST_RESET_MS: number = 60 * 60_000;
/** What GitHub asks for after a secondary limit that names no time. */
const UNNAMED_WAIT_MS: number = 60_000;

/** A call that a platform did not carry out. `status` is that of its answer, if it gave one. */
export class CallFailed extends Error {
  constructor(
    readonly attempt: FailedAttempt,
    readonly status?: number,
  ) {
    super(attempt.cause);
  }
}

export function onlyKept(why: string): FailedAttempt {
  return { result: 'refused for good', cause: `${why}, so the reply is only kept in the history` };
}

export const MESSAGE_DELETED: FailedAttempt = onlyKept('The message that it answers has been deleted');

export function hasStatus(error: unknown, ...statuses: number[]): error is CallFailed {
  return error instanceof CallFailed && statuses.some((status) => status === error.status);
}

export function requireSuccess(status: number, headers: IncomingHttpHeaders, body?: Buffer): void {
  if (status < 200 || status >= 300) throw new CallFailed(failureOf(status, headers, body), status);
}

function failureOf(status: number, headers: IncomingHttpHeaders, body?: Buffer): FailedAttempt {
  const cause: string = `The platform answered ${status}`;
  const limitedForMs: number | undefined = status === 403 || status === 429 ? rateLimitWait(headers, body) : undefined;
  if (limitedForMs !== undefined)
    return { result: 'away', cause: `${cause}: its rate limit is used up`, retryAfterMs: limitedForMs };

  const retryAfterMs: number | undefined = requestedWait(headers['retry-after']);
  if (meansAway(status)) return { result: 'away', cause, retryAfterMs };
  if (status >= 500 || WORTH_RETRYING.includes(status)) return { result: 'failed', cause, retryAfterMs };
  return { result: 'refused for good', cause };
}

/** The three signs of a rate limit, in the order that GitHub documents. It sends them with 403 as well as 429. */
function rateLimitWait(headers: IncomingHttpHeaders, body?: Buffer): number | undefined {
  if (headers['retry-after'] !== undefined) return requestedWait(headers['retry-after']) ?? 0;
  if (headers['x-ratelimit-remaining'] === '0') {
    // By the platform's own clock, which ours may not match.
    const now: number = Date.parse(headers.date ?? '') || Date.now();
    const untilResetMs: number = Number(headers['x-ratelimit-reset']) * 1000 - now;
    return Number.isNaN(untilResetMs) ? UNNAMED_WAIT_MS : Math.min(Math.max(untilResetMs, 0), LONGEST_RESET_MS);
  }
  return body?.includes('secondary rate limit') ? UNNAMED_WAIT_MS : undefined;
}
