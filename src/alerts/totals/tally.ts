import type { EvaluationEntity, EvaluationOutcome } from '../../workbench/evaluations/history/evaluation.entity.js';

/** Latencies are counted in bands, this many to each doubling, so a percentile is at most 9% too high. */
const BANDS_A_DOUBLING: number = 8;

export const HOUR_MS: number = 60 * 60_000;

export type Tallied = Pick<
  EvaluationEntity,
  'id' | 'namespaceId' | 'source' | 'outcome' | 'reason' | 'latencyMs' | 'costNanos' | 'createdAt'
>;

/** What is kept of many evaluations. Two tallies add up to that of them all, which percentiles would not. */
export interface Tally {
  readonly outcomes: Partial<Record<EvaluationOutcome, number>>;
  /** By band. Only evaluations that asked a model have one. */
  readonly latencies: Record<string, number>;
  costNanos: number;
  /** How many have an unknown cost. */
  unpriced: number;
}

export function emptyTally(): Tally {
  return { outcomes: {}, latencies: {}, costNanos: 0, unpriced: 0 };
}

export function hourOf({ createdAt }: Tallied): number {
  return Math.floor(createdAt.getTime() / HOUR_MS) * HOUR_MS;
}

/** A try-run is no traffic, and counts for nothing. */
export function tallyOf({ source, outcome, reason, latencyMs, costNanos }: Tallied): Tally {
  if (source === 'preview') return emptyTally();
  return {
    outcomes: { [reason === 'unavailable' ? reason : outcome]: 1 },
    latencies: latencyMs > 0 ? { [Math.ceil(Math.log2(latencyMs) * BANDS_A_DOUBLING)]: 1 } : {},
    costNanos: costNanos ?? 0,
    unpriced: Number(costNanos === null),
  };
}

export function addTo(sum: Tally, more: Tally): void {
  addCounts(sum.outcomes, more.outcomes);
  addCounts(sum.latencies, more.latencies);
  sum.costNanos += more.costNanos;
  sum.unpriced += more.unpriced;
}

/** The top of the band that holds this share of the latencies, or null if there are none. */
export function percentileMs({ latencies }: Tally, share: number): number | null {
  // An object lists keys that are whole numbers in rising order.
  const bands: [string, number][] = Object.entries(latencies);
  let left: number = share * totalOf(latencies);
  const [band] = bands.find(([, count]) => (left -= count) <= 0) ?? [];
  return band === undefined ? null : Math.floor(2 ** (Number(band) / BANDS_A_DOUBLING));
}

export function totalOf(counts: Partial<Record<string, number>>): number {
  return Object.values(counts).reduce<number>((sum, count = 0) => sum + count, 0);
}

function addCounts(sum: Partial<Record<string, number>>, more: Partial<Record<string, number>>): void {
  for (const [key, count = 0] of Object.entries(more)) sum[key] = (sum[key] ?? 0) + count;
}
