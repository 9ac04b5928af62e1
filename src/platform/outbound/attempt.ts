import { withDeadline } from '../deadline.js';
import { UndecryptableSecret } from '../secrets/secret-box.js';
import { OutboundError } from './outbound-error.js';

/** How one attempt to hand something over ended. A cause is in our own words, never the receiver's. */
export type Attempt =
  | { readonly result: 'accepted'; readonly reply?: string }
  /** The receiver is out of reach or has no room, which says nothing against what was sent. It is waited for. */
  | { readonly result: 'away'; readonly cause: string; readonly retryAfterMs?: number }
  | { readonly result: 'failed'; readonly cause: string; readonly retryAfterMs?: number }
  /** A daemon's command ran, and did not succeed. */
  | { readonly result: 'command failed'; readonly cause: string; readonly retryAfterMs?: undefined }
  | { readonly result: 'refused for good'; readonly cause: string };

export type FailedAttempt = Exclude<Attempt, { result: 'accepted' }>;

const TIMEOUT_MS: number = 15_000;
export const LONGEST_REQUESTED_WAIT_MS: number = 5 * 60_000;

/** Makes one attempt over HTTP. A call that gets no answer in time, or cannot be made, is a failed attempt. */
export async function attemptOverHttp<Result>(
  shutdown: AbortSignal,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | FailedAttempt> {
  const onTimeout = (): Error => new OutboundError('unreachable', `No answer within ${TIMEOUT_MS / 1000} seconds`);
  try {
    return await withDeadline({ ms: TIMEOUT_MS, outer: shutdown, onTimeout }, call);
  } catch (error: unknown) {
    if (error instanceof OutboundError)
      return { result: error.kind === 'unreachable' ? 'away' : 'failed', cause: error.message };
    if (error instanceof UndecryptableSecret) return { result: 'failed', cause: error.message };
    throw error;
  }
}

/** Whether a status says that the receiver is out of reach or has no room, and nothing about what it was sent. */
export function meansAway(status: number): boolean {
  return status === 429 || (status >= 502 && status <= 504);
}

/** A `Retry-After` header, which holds seconds or a date. It is honoured for up to five minutes. */
export function requestedWait(retryAfter: string | undefined, now: number = Date.now()): number | undefined {
  if (retryAfter === undefined) return undefined;
  const ms: number = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  return ms > 0 ? Math.min(ms, LONGEST_REQUESTED_WAIT_MS) : undefined;
}
