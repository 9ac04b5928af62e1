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
  /** The rows that were answered, with a label or without. */
  readonly answered: ScoredRow[];
  /** Those that have a label. One that has since got it from another version of the question is left out. */
  readonly scored: ScoredRow[];
}

export function scoreExperiment(experiment: PackedExperiment): ScoredExperiment {
  const question: Question = parseQuestion(JsonText.parse(experiment.question));
  const results: RowResult[] = experiment.results.flatMap(unpack).map(parseResult);
  const known: Set<string> = new Set(labelsOf(experiment.labelKind, question).values);
  const answered: ScoredRow[] = results.flatMap(({ id, label, origin, fingerprint, result }) =>
    result !== null && isPrediction(result) ? { id, label, origin, fingerprint, prediction: result } : [],
  );
  const scored: ScoredRow[] = answered.filter(({ label }) => known.has(label));
  return { question, labelsAreAnswers: labelsAnswers(experiment.labelKind, question), results, answered, scored };
}

/** The versions of the model that gave its answers. */
export function versionsIn(results: readonly RowResult[]): string[] {
  return [...new Set(results.flatMap(({ answeredBy }) => answeredBy ?? []))];
}
