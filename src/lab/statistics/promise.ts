/** "At least `target` precision (or recall), with this confidence". */
export interface ThresholdPromise {
  readonly metric: 'precision' | 'recall';
  readonly target: number;
  readonly confidence: number;
}

export const DEFAULT_CONFIDENCE: number = 0.95;
/** No number of labels can show that something never fails. */
export const TARGET_RANGE: { min: number; max: number } = { min: 0.01, max: 0.9999 };
export const CONFIDENCE_RANGE: { min: number; max: number } = { min: 0.5, max: 0.9999 };

export function inWords({ metric, target, confidence }: ThresholdPromise): string {
  const percent = (share: number): string => `${Number((share * 100).toFixed(4))}%`;
  return `at least ${percent(target)} ${metric} with ${percent(confidence)} confidence`;
}
