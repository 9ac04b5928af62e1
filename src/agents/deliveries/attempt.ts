/** How one attempt to hand over a delivery ended. A cause is in our own words, never the agent's. */
export type Attempt =
  | { readonly result: 'accepted'; readonly reply?: string }
  | { readonly result: 'failed'; readonly cause: string; readonly retryAfterMs?: number }
  | { readonly result: 'refused for good'; readonly cause: string };

const FIRST_WAIT_MS: number = 1000;
const LONGEST_WAIT_MS: number = 60_000;
const LONGEST_REQUESTED_WAIT_MS: number = 5 * 60_000;

/**
 * Waits as long again as the failures have lasted, so each wait is double the last. They stay short because later
 * messages queue behind them. `jitter`, from 0 to 1, keeps a recovered agent from getting everything at once.
 */
export function waitAfterFailure(failingForMs: number, jitter: number, requestedMs: number = 0): number {
  const backOff: number = Math.min(FIRST_WAIT_MS + failingForMs, LONGEST_WAIT_MS) * (1 - jitter / 5);
  return Math.max(backOff, Math.min(requestedMs, LONGEST_REQUESTED_WAIT_MS));
}

/** A `Retry-After` header, which holds seconds or a date. */
export function requestedWait(retryAfter: string | undefined, now: number = Date.now()): number | undefined {
  if (retryAfter === undefined) return undefined;
  const ms: number = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  return ms > 0 ? ms : undefined;
}
