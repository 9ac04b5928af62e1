import jStat from 'jstat';

export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** The chance of `successes` or more, if each trial succeeds at `rate`. */
export function chanceOfAtLeast(successes: number, trials: number, rate: number): number {
  return successes === 0 ? 1 : jStat.beta.cdf(rate, successes, trials - successes + 1);
}

/** The exact (Clopper-Pearson) bound: the true rate is below it with a chance of at most `risk`. */
export function lowerBound(successes: number, trials: number, risk: number): number {
  return successes === 0 ? 0 : jStat.beta.inv(risk, successes, trials - successes + 1);
}

/** The exact two-sided 95% interval of a rate. */
export function intervalOf(successes: number, trials: number): Interval {
  return { low: lowerBound(successes, trials, 0.025), high: 1 - lowerBound(trials - successes, trials, 0.025) };
}

/** The fewest trials, all of them successes, that show a rate to be at least `rate`. */
export function fewestTrials(rate: number, risk: number): number {
  return Math.ceil(Math.log(risk) / Math.log(rate));
}

/** A share of nothing is unknown, not zero. */
export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
