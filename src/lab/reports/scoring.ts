import { labelsOf } from '../datasets/dataset.js';
import type { OpenExperiment } from '../experiments/experiments.service.js';
import type { Outcome } from '../experiments/result-store.js';
import { isPrediction, type Scored } from '../statistics/prediction.js';

/** The rows that were answered. One that has since got a label from another version of the question is left out. */
export function scoredOf({ dataset, question }: OpenExperiment, outcomes: readonly Outcome[]): Scored[] {
  const known: Set<string> = new Set(labelsOf(dataset, question).values);
  return outcomes.flatMap(({ id, label, result }) =>
    result !== null && isPrediction(result) && known.has(label) ? { id, label, prediction: result } : [],
  );
}
