import { numberIn } from '../../lab/files/numbers.js';
import {
  CONFIDENCE_RANGE,
  DEFAULT_CONFIDENCE,
  type ThresholdPromise,
  TARGET_RANGE,
} from '../../lab/statistics/promise.js';
import { usageError } from './exit.js';

const DEFAULT_PRECISION: number = 0.95;

export interface PromiseOptions {
  readonly precision?: string;
  readonly recall?: string;
  readonly confidence?: string;
}

export function promiseIn(options: PromiseOptions): ThresholdPromise {
  const precision: number | undefined = shareIn('--precision', options.precision, TARGET_RANGE);
  const recall: number | undefined = shareIn('--recall', options.recall, TARGET_RANGE);
  if (precision !== undefined && recall !== undefined) throw usageError('Give --precision or --recall, not both');
  return {
    metric: recall === undefined ? 'precision' : 'recall',
    target: precision ?? recall ?? DEFAULT_PRECISION,
    confidence: shareIn('--confidence', options.confidence, CONFIDENCE_RANGE) ?? DEFAULT_CONFIDENCE,
  };
}

export function shareIn(
  flag: string,
  given: string | undefined,
  { min, max }: { min: number; max: number },
): number | undefined {
  if (given === undefined) return undefined;
  const share: number | undefined = numberIn(given);
  if (share !== undefined && share >= min && share <= max) return share;
  throw usageError(`${flag} must be a number from ${min} to ${max}, such as 0.95 or 95%`);
}
