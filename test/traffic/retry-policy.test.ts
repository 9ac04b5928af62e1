import fc from 'fast-check';
import { requestedWait } from '../../src/platform/outbound/attempt.js';
import { nextRetry } from '../../src/traffic/deliver/retry-policy.js';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const LIMITS = { awayMs: 72 * HOUR, failingMs: 15 * MINUTE };

/** The waits between attempts that all end alike, until they are given up. `stepAt` moves the clock before each. */
function waitsFor(result, stepAt = (_attempt) => 0) {
  const waits = [];
  let [retries, now] = [undefined, 0];
  while ((retries = nextRetry(retries, { result, cause: '' }, LIMITS, { tookMs: 0, now, jitter: 0 }))) {
    now += retries.waitMs + stepAt(waits.push(retries.waitMs));
  }
  return waits;
}

const sum = (waits) => waits.reduce((total, wait) => total + wait, 0);

it('doubles the wait up to a minute', () => {
  expect(waitsFor('failed').slice(0, 8)).toEqual([1000, 2000, 4000, 8000, 16_000, 32_000, 60_000, 60_000]);
});

it.each([
  ['away', 72 * 60],
  ['failed', 15],
])('tries a receiver that is %s for %i minutes', (result, minutes) => {
  expect(Math.floor(sum(waitsFor(result)) / MINUTE)).toBe(minutes);
});

it('runs a command that fails three times, and never sends again what was refused for good', () => {
  expect([waitsFor('command failed'), waitsFor('refused for good')]).toEqual([[1000, 2000], []]);
});

it('never gives up sooner for a step of the clock', () => {
  const steps = fc.array(fc.integer({ min: -100 * HOUR, max: 100 * HOUR }), { maxLength: 30 });
  const lastsAsLong = (each) => sum(waitsFor('failed', (attempt) => each[attempt - 1] ?? 0)) >= 15 * MINUTE;
  fc.assert(fc.property(steps, lastsAsLong), { seed: 1 });
});

it('does not count the time away against the failures that follow it', () => {
  const away = { awayMs: HOUR, failingMs: 0, failedRuns: 0, result: 'away', endedAt: 0, waitMs: HOUR } as const;
  const retries = nextRetry(away, { result: 'failed', cause: '' }, LIMITS, { tookMs: 5, now: HOUR, jitter: 1 });
  expect(retries).toMatchObject({ awayMs: HOUR, failingMs: 5, waitMs: 804 });
});

it.each([
  ['30', 30_000],
  ['Thu, 01 Jan 1970 00:00:45 GMT', 45_000],
  ['86400', 300_000],
  ['soon', 1000],
])('waits for Retry-After: %s', (header, waitMs) => {
  const attempt = { result: 'away', cause: '', retryAfterMs: requestedWait(header, 0) } as const;
  expect(nextRetry(undefined, attempt, LIMITS, { tookMs: 0, jitter: 0 }).waitMs).toBe(waitMs);
});
