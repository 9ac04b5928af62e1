import type { FailedAttempt } from '../../platform/outbound/attempt.js';
import type { Settings } from '../../platform/settings/settings.js';

const FIRST_WAIT_MS: number = 1000;
const LONGEST_WAIT_MS: number = 60_000;

/** Such a command may have done part of its work, and each run of an agent costs money. */
const MAX_FAILED_RUNS: number = 3;

/**
 * How the attempts at one delivery or reply have gone. Time is added up from one attempt to the next, so neither a step
 * of the clock nor the server's own downtime uses any of it up.
 */
export interface Retries {
  readonly awayMs: number;
  readonly failingMs: number;
  readonly failedRuns: number;
  /** How many of the last attempts found the receiver away. */
  readonly awayInARow: number;
  /** How the last attempt ended and when, and the wait that follows it. */
  readonly result: FailedAttempt['result'];
  readonly endedAt: number;
  readonly waitMs: number;
}

export interface RetryLimits {
  /** How long a receiver that is away is waited for. */
  readonly awayMs: number;
  /** How long any other failure is tried again. */
  readonly failingMs: number;
}

export function retryLimitsOf(settings: Settings): RetryLimits {
  return { awayMs: 3 * 24 * 60 * 60_000, failingMs: settings.VERDICT_DELIVERY_RETRY_MS };
}

export interface AttemptTiming {
  /** By `performance.now()`, which no change of the clock moves. */
  readonly tookMs: number;
  readonly now?: number;
  /** From 0 to 1. It keeps a receiver that has recovered from getting everything at once. */
  readonly jitter?: number;
}

/** What follows a failed attempt: the wait before the next one, or undefined if it is time to give up. */
export function nextRetry(
  before: Retries | undefined,
  attempt: FailedAttempt,
  limits: RetryLimits,
  { tookMs, now = Date.now(), jitter = Math.random() }: AttemptTiming,
): Retries | undefined {
  if (attempt.result === 'refused for good') return undefined;
  const { result, retryAfterMs = 0 } = attempt;
  const waitedMs: number =
    before?.result === result ? Math.min(Math.max(now - tookMs - before.endedAt, 0), before.waitMs) : 0;
  const spentMs: number = Math.round(waitedMs + tookMs);

  const awayMs: number = (before?.awayMs ?? 0) + (result === 'away' ? spentMs : 0);
  const failingMs: number = (before?.failingMs ?? 0) + (result === 'failed' ? spentMs : 0);
  const failedRuns: number = (before?.failedRuns ?? 0) + Number(result === 'command failed');
  const isOver: boolean = {
    away: awayMs >= limits.awayMs,
    failed: failingMs >= limits.failingMs,
    'command failed': failedRuns >= MAX_FAILED_RUNS,
  }[result];
  if (isOver) return undefined;

  // As long again as the failures have lasted, so each wait is double the last. Later messages queue behind it.
  const lastedMs: number = { away: awayMs, failed: failingMs, 'command failed': (failedRuns - 1) * FIRST_WAIT_MS }[
    result
  ];
  const backOffMs: number = Math.min(FIRST_WAIT_MS + lastedMs, LONGEST_WAIT_MS) * (1 - jitter / 5);
  const waitMs: number = Math.round(Math.max(backOffMs, retryAfterMs));
  const awayInARow: number = result === 'away' ? (before?.awayInARow ?? 0) + 1 : 0;
  return { awayMs, failingMs, failedRuns, awayInARow, result, endedAt: now, waitMs };
}
