import jStat from 'jstat';
import { answerOf, type Prediction } from './prediction.js';
import { sum } from './sums.js';

const MIN_ANSWERS_FOR_SHIFT: number = 50;
/** Strict, because the test is run again at every look. */
const SIGNIFICANCE: number = 0.001;
const MIN_DISTANCE: number = 0.1;
/** The chi-square test fails on nearly empty buckets, so those that hold fewer answers are pooled. */
const MIN_BUCKET: number = 10;
const BANDS: readonly string[] = ['0-0.2', '0.2-0.4', '0.4-0.6', '0.6-0.8', '0.8-1'];

/** How many answers fell in each bucket: a band of the probability of yes, an option or a level. */
export type Histogram = readonly (readonly [bucket: string, count: number])[];

export interface BucketShift {
  readonly bucket: string;
  readonly before: number;
  readonly now: number;
}

export interface Shift {
  readonly hasShifted: boolean;
  /** The share of answers that would have to change bucket to undo it. */
  readonly distance: number;
  readonly pValue: number;
  readonly buckets: BucketShift[];
}

/** How many of some answers meet a condition. */
export interface Share {
  readonly answers: number;
  readonly matched: number;
}

/** The share of answers that met a condition, and the share that meet it now. */
export interface MatchShift {
  readonly hasShifted: boolean;
  readonly before: number;
  readonly now: number;
  readonly pValue: number;
}

export function histogramOf(predictions: readonly Prediction[]): Histogram {
  const counts: Map<string, number> = new Map();
  for (const bucket of predictions.map(bucketOf)) counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
  return [...counts];
}

/** Null when either side has too few answers to tell. */
export function shiftBetween(before: Histogram, now: Histogram): Shift | null {
  const [earlier, later] = [new Map(before), new Map(now)];
  const buckets: BucketShift[] = [...new Set([...earlier.keys(), ...later.keys()])]
    .sort()
    .map((bucket) => ({ bucket, before: earlier.get(bucket) ?? 0, now: later.get(bucket) ?? 0 }));
  const totals: BucketShift = pooled(buckets);
  if (Math.min(totals.before, totals.now) < MIN_ANSWERS_FOR_SHIFT) return null;

  const distance: number = sum(buckets, (each) => Math.abs(each.before / totals.before - each.now / totals.now)) / 2;
  const pValue: number = homogeneity(buckets, totals);
  return { hasShifted: pValue < SIGNIFICANCE && distance >= MIN_DISTANCE, distance, pValue, buckets };
}

/** Answers can cross a threshold without leaving their bucket. Null when either side has too few to tell. */
export function matchShiftBetween(earlier: Share, later: Share): MatchShift | null {
  if (Math.min(earlier.answers, later.answers) < MIN_ANSWERS_FOR_SHIFT) return null;
  const [before, now] = [earlier.matched / earlier.answers, later.matched / later.answers];
  // Fisher's exact test, since matches may be few.
  const atMost = (matched: number): number =>
    jStat.hypgeom.cdf(matched, earlier.answers + later.answers, earlier.matched + later.matched, later.answers);
  const pValue: number = Math.max(0, Math.min(1, 2 * atMost(later.matched), 2 * (1 - atMost(later.matched - 1))));
  // Rare matches can stop altogether, and still move less than a tenth of the answers.
  const isLarge: boolean = Math.abs(now - before) >= MIN_DISTANCE || Math.max(before, now) >= 2 * Math.min(before, now);
  return { hasShifted: pValue < SIGNIFICANCE && isLarge, before, now, pValue };
}

function bucketOf(prediction: Prediction): string {
  if (prediction.type !== 'noul') return answerOf(prediction);
  return BANDS[Math.min(Math.floor(prediction.noul * BANDS.length), BANDS.length - 1)]!;
}

function homogeneity(buckets: readonly BucketShift[], totals: BucketShift): number {
  const cells: BucketShift[] = [
    ...buckets.filter((each) => sizeOf(each) >= MIN_BUCKET),
    pooled(buckets.filter((each) => sizeOf(each) < MIN_BUCKET)),
  ].filter((each) => sizeOf(each) > 0);
  if (cells.length < 2) return 1;

  const statistic: number =
    sum(cells, (each) => (each.before * totals.now - each.now * totals.before) ** 2 / sizeOf(each)) /
    (totals.before * totals.now);
  return 1 - jStat.chisquare.cdf(statistic, cells.length - 1);
}

function pooled(buckets: readonly BucketShift[]): BucketShift {
  return { bucket: '', before: sum(buckets, ({ before }) => before), now: sum(buckets, ({ now }) => now) };
}

function sizeOf({ before, now }: BucketShift): number {
  return before + now;
}
