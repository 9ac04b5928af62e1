import { type Interval, intervalOf, lowerBound, ratio } from './binomial.js';
import { certifiedCut, growthNeeded } from './certify.js';
import { type Cut, cutsOf, type RankedRow, thinned } from './cuts.js';
import { describeLeftOut, evidenceIn, type LeftOut, type RowProvenance } from './evidence.js';
import { inWords, type ThresholdPromise } from './promise.js';

const FIT_SHARE: number = 0.7;
const GOLDEN_RATIO: number = (Math.sqrt(5) - 1) / 2;
const MAX_CURVE_POINTS: number = 200;
const DECIMALS: number = 1e4;

/** Whether a condition matches from its threshold upwards, or strictly below it. */
export type Side = 'from' | 'below';

/** One labelled row: the number that the condition looks at, and whether it should match. */
export interface Observation {
  readonly value: number;
  readonly isWanted: boolean;
}

export interface Performance {
  readonly rows: number;
  readonly wanted: number;
  readonly matched: number;
  /** Wanted rows that do not match: the good messages that would be skipped. */
  readonly skipped: number;
  readonly wronglyMatched: number;
  readonly precision: number | null;
  readonly recall: number | null;
  /** The one-sided confidence bound of the promised metric, from these rows alone. */
  readonly lowerBound: number;
}

type MatchCounts = Omit<Performance, 'lowerBound'>;

export interface ThresholdCheck extends MatchCounts {
  readonly precisionInterval: Interval | null;
  readonly recallInterval: Interval | null;
}

export interface FitResult {
  readonly promise: ThresholdPromise;
  readonly status: 'fitted' | 'too_few_labels' | 'out_of_reach';
  readonly threshold: number | null;
  readonly fitted: Performance | null;
  readonly heldOut: Performance | null;
  readonly moreLabels: number | null;
  readonly message: string;
}

export interface CurvePoint {
  readonly threshold: number;
  readonly matched: number;
  readonly skipped: number;
  readonly precision: number;
  readonly recall: number | null;
}

/** Fits a threshold on those of the rows that may back a promise. */
export function fitOnEvidence<Row extends RowProvenance>(
  all: readonly Row[],
  observe: (row: Row) => Observation,
  side: Side,
  promise: ThresholdPromise,
): FitResult & { readonly leftOut: LeftOut } {
  const { rows, leftOut } = evidenceIn(all);
  const fit: FitResult = fitThreshold(rows.map(observe), side, promise);
  return { ...fit, leftOut, message: [fit.message, ...describeLeftOut(leftOut)].join(' ') };
}

/** Fits a threshold on 70% of the rows, and reports it on the rest. */
export function fitThreshold(rows: readonly Observation[], side: Side, promise: ThresholdPromise): FitResult {
  const fitting: Observation[] = rows.filter((_row, index) => isForFitting(index));
  const cuts: Cut[] = cutsOf(ranked(fitting, side));
  const cut: Cut | undefined = certifiedCut(cuts, promise);
  if (cut === undefined) return unsupported(rows.length, growthNeeded(cuts, promise), promise);

  const threshold: number = thresholdAt(cut, cuts[cuts.indexOf(cut) + 1], side);
  const measure = (part: readonly Observation[]): Performance => performanceOf(part, side, threshold, promise);
  return {
    promise,
    status: 'fitted',
    threshold,
    fitted: measure(fitting),
    heldOut: measure(rows.filter((_row, index) => !isForFitting(index))),
    moreLabels: null,
    message: `Matching ${side} ${threshold} gives ${inWords(promise)}.`,
  };
}

/** Precision and recall at each threshold over all rows, strictest first. It describes, and promises nothing. */
export function curveOf(rows: readonly Observation[], side: Side): readonly CurvePoint[] {
  const cuts: Cut[] = cutsOf(ranked(rows, side));
  const wanted: number = cuts.at(-1)?.hits ?? 0;
  return thinned([...cuts.entries()], MAX_CURVE_POINTS).map(([index, cut]) => ({
    threshold: thresholdAt(cut, cuts[index + 1], side),
    matched: cut.matched,
    skipped: wanted - cut.hits,
    precision: cut.hits / cut.matched,
    recall: ratio(cut.hits, wanted),
  }));
}

/** Spreads both parts evenly through a file, even one that is sorted or repeats a pattern, and is the same each time. */
function isForFitting(index: number): boolean {
  return (index * GOLDEN_RATIO) % 1 < FIT_SHARE;
}

function ranked(rows: readonly Observation[], side: Side): RankedRow[] {
  return rows.map(({ value, isWanted }) => ({ signal: side === 'from' ? value : -value, isWanted }));
}

/** A threshold that makes exactly this cut, with four decimals unless the next row is closer than that. */
function thresholdAt({ signal }: Cut, next: Cut | undefined, side: Side): number {
  const value: number = side === 'from' ? signal : -signal;
  const nearest: number = Math.round(value * DECIMALS);
  const floor: number = nearest / DECIMALS <= value ? nearest : nearest - 1;
  if (side === 'below') return Math.min((floor + 1) / DECIMALS, next === undefined ? Infinity : -next.signal);
  return floor / DECIMALS > (next?.signal ?? -Infinity) ? floor / DECIMALS : value;
}

function performanceOf(
  rows: readonly Observation[],
  side: Side,
  threshold: number,
  promise: ThresholdPromise,
): Performance {
  const counts: MatchCounts = matchCountsOf(rows, side, threshold);
  const trials: number = promise.metric === 'recall' ? counts.wanted : counts.matched;
  return { ...counts, lowerBound: lowerBound(counts.wanted - counts.skipped, trials, 1 - promise.confidence) };
}

/** How a threshold that was chosen without these rows does on them, with exact 95% intervals. */
export function checkThreshold(rows: readonly Observation[], side: Side, threshold: number): ThresholdCheck {
  const counts: MatchCounts = matchCountsOf(rows, side, threshold);
  const among = (trials: number): Interval | null =>
    trials === 0 ? null : intervalOf(counts.wanted - counts.skipped, trials);
  return { ...counts, precisionInterval: among(counts.matched), recallInterval: among(counts.wanted) };
}

function matchCountsOf(rows: readonly Observation[], side: Side, threshold: number): MatchCounts {
  const matching: Observation[] = rows.filter(({ value }) =>
    side === 'from' ? value >= threshold : value < threshold,
  );
  const wanted: number = rows.filter(({ isWanted }) => isWanted).length;
  const hits: number = matching.filter(({ isWanted }) => isWanted).length;
  return {
    rows: rows.length,
    wanted,
    matched: matching.length,
    skipped: wanted - hits,
    wronglyMatched: matching.length - hits,
    precision: ratio(hits, matching.length),
    recall: ratio(hits, wanted),
  };
}

function unsupported(rows: number, growth: number | undefined, promise: ThresholdPromise): FitResult {
  const none: Omit<FitResult, 'status' | 'moreLabels' | 'message'> = {
    promise,
    threshold: null,
    fitted: null,
    heldOut: null,
  };
  if (growth === undefined) {
    const message: string = `No threshold gives ${inWords(promise)} on these rows. Ask for less, or improve the question or the model.`;
    return { ...none, status: 'out_of_reach', moreLabels: null, message };
  }
  const kind: string = rows === 0 ? 'drawn at random' : 'more like them';
  const moreLabels: number = Math.max(Math.ceil(Math.max(rows, 1 / FIT_SHARE) * growth) - rows, 1);
  const message: string = `${rows} labelled rows are too few to promise ${inWords(promise)}. Label about ${moreLabels} ${kind}, or ask for less.`;
  return { ...none, status: 'too_few_labels', moreLabels, message };
}
