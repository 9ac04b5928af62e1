import type { Answer } from '../../gateway/decisions/answer.js';
import { type Question, shapeOf } from '../../gateway/decisions/question.js';
import { answerOf, answersOf, isPrediction } from '../statistics/prediction.js';
import type { Histogram } from '../statistics/shift.js';
import type { BucketCounts } from './found-question.entity.js';

const BANDS: number = 10;
const REFUSED: number = -1;

/** The buckets of a question's histogram: bands of the probability of yes, its options or its levels. */
export class Buckets {
  /** Options are sorted, since calls that share a wording may list them in any order. */
  private readonly names: readonly string[];

  constructor(question: Question) {
    this.names =
      question.type === 'noul'
        ? Array.from({ length: BANDS }, (_name, band) => `${band / BANDS}-${(band + 1) / BANDS}`)
        : answersOf(shapeOf(question)).toSorted();
  }

  indexOf(answer: Answer): number {
    if (!isPrediction(answer)) return REFUSED;
    if (answer.type !== 'noul') return this.names.indexOf(answerOf(answer));
    return Math.max(0, Math.min(Math.floor(answer.noul * BANDS), BANDS - 1));
  }

  histogramOf(counts: BucketCounts): Histogram {
    return this.names.map((name, index) => [name, counts[index] ?? 0]);
  }
}

export function refusalsIn(counts: BucketCounts): number {
  return counts[REFUSED] ?? 0;
}

export function countsOf(buckets: readonly number[]): BucketCounts {
  const counts: Record<number, number> = {};
  for (const bucket of buckets) counts[bucket] = (counts[bucket] ?? 0) + 1;
  return counts;
}

export function sumOfCounts(all: readonly BucketCounts[]): BucketCounts {
  const sums: Record<string, number> = {};
  for (const [bucket, count] of all.flatMap((counts) => Object.entries(counts)))
    sums[bucket] = (sums[bucket] ?? 0) + count;
  return sums;
}
