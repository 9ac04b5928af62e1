import type { Question } from '../../gateway/decisions/question.js';
import { parseQuestion } from '../../gateway/decisions/request-validator.js';
import { JsonText } from '../../platform/json/json-text.js';
import { type LabelKind, labelsAnswers, labelsOf } from '../datasets/label-kind.js';
import { parseResult, type RowResult, type StoredResult } from '../experiments/result.js';
import { isPrediction, type ScoredRow } from '../statistics/prediction.js';
import { type Packed, unpack } from '../threads/packed.js';

/** An experiment, as the lab's threads are given it. */
export interface PackedExperiment {
  readonly question: string;
  readonly labelKind: LabelKind | undefined;
  readonly results: Packed<StoredResult>[];
}

export interface ScoredExperiment {
  readonly question: Question;
  readonly labelsAreAnswers: boolean;
  readonly results: RowResult[];
  /** The rows that were answered. One that has since got a label from another version of the question is left out. */
  readonly scored: ScoredRow[];
}

export function scoreExperiment(experiment: PackedExperiment): ScoredExperiment {
  const question: Question = parseQuestion(JsonText.parse(experiment.question));
  const results: RowResult[] = experiment.results.flatMap(unpack).map(parseResult);
  const known: Set<string> = new Set(labelsOf(experiment.labelKind, question).values);
  const scored: ScoredRow[] = results.flatMap(({ id, label, origin, fingerprint, result }) =>
    result !== null && isPrediction(result) && known.has(label)
      ? { id, label, origin, fingerprint, prediction: result }
      : [],
  );
  return { question, labelsAreAnswers: labelsAnswers(experiment.labelKind, question), results, scored };
}

/** The versions of the model that gave its answers. */
export function versionsIn(results: readonly RowResult[]): string[] {
  return [...new Set(results.flatMap(({ answeredBy }) => answeredBy ?? []))];
}
