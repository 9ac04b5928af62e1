import { mean, sum } from './sums.js';

const BINS: number = 10;
/** Keeps a two-decimal probability on the edge of a bin from crossing it by a rounding error. */
const EDGE: number = 1e-9;

/** A stated probability, and whether the thing then proved true. */
export interface StatedProbability {
  readonly probability: number;
  readonly cameTrue: boolean;
}

export interface ReliabilityBin {
  /** Above `from`, up to and including `to`. The first bin also holds 0. */
  readonly from: number;
  readonly to: number;
  readonly rows: number;
  readonly stated: number;
  readonly observed: number;
}

/** Bins that hold no row are left out. */
export function reliabilityOf(forecasts: readonly StatedProbability[]): ReliabilityBin[] {
  const bins: StatedProbability[][] = Array.from({ length: BINS }, () => []);
  for (const forecast of forecasts)
    bins[Math.max(Math.ceil(forecast.probability * BINS - EDGE) - 1, 0)]!.push(forecast);
  return bins
    .map((inside, index) => ({
      from: index / BINS,
      to: (index + 1) / BINS,
      rows: inside.length,
      stated: mean(inside, ({ probability }) => probability),
      observed: mean(inside, ({ cameTrue }) => Number(cameTrue)),
    }))
    .filter(({ rows }) => rows > 0);
}

/** The gap between stated and observed, averaged over rows. */
export function calibrationErrorOf(bins: readonly ReliabilityBin[]): number {
  return sum(bins, ({ rows, stated, observed }) => rows * Math.abs(stated - observed)) / sum(bins, ({ rows }) => rows);
}
