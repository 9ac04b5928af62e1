import type { Attempt } from '../../platform/outbound/attempt.js';

/** An agent that is away for three days is tried thousands of times, and the log must stay small all the same. */
const MAX_RUNS: number = 6;

/** Attempts in a row that ended alike. Times are in milliseconds since 1970. */
export interface AttemptRun {
  readonly count: number;
  readonly firstAt: number;
  readonly lastAt: number;
  /** Left out if the agent accepted them. */
  readonly error?: string;
}

/** A full log keeps its first run, which says how the trouble began, and its latest. */
export function withAttempt(log: readonly AttemptRun[], attempt: Attempt, at: Date): AttemptRun[] {
  const error: string | undefined = attempt.result === 'accepted' ? undefined : attempt.cause;
  const last: AttemptRun | undefined = log.at(-1);
  if (last !== undefined && last.error === error)
    return log.with(-1, { ...last, count: last.count + 1, lastAt: at.getTime() });
  const kept: readonly AttemptRun[] = log.length < MAX_RUNS ? log : log.toSpliced(1, 1);
  return [...kept, { count: 1, firstAt: at.getTime(), lastAt: at.getTime(), error }];
}
