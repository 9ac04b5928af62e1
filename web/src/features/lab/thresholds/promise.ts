import type { Schemas } from '../../../api/client';
import type { Words } from '../words';

export function requestOf({ metric, target, confidence }: Schemas['PromiseDto']): Schemas['FitThresholdDto'] {
  return { [metric]: target, confidence };
}

export function promiseInWords({ metric, target, confidence }: Schemas['PromiseDto'], t: Words): string {
  // A promise of 99.99% must not be rounded to 100%.
  const percent = (share: number): string => `${Number((share * 100).toFixed(4))}%`;
  return t.promised(metric, percent(target), percent(confidence));
}
