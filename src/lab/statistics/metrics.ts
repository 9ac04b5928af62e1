import { type Interval, intervalOf, ratio } from './binomial.js';
import { calibrationErrorOf, type StatedProbability, type ReliabilityBin, reliabilityOf } from './calibration.js';
import { distinct } from './evidence.js';
import { answerOf, certaintyOf, isCorrect, probabilityOf, type ScoredRow, YES } from './prediction.js';
import { mean, sum } from './sums.js';

export interface AnswerMetrics {
  readonly answer: string;
  readonly labelled: number;
  readonly given: number;
  readonly precision: number | null;
  readonly recall: number | null;
}

/** `counts[label][answer]`, both in the order of `answers`. */
export interface Confusion {
  readonly answers: readonly string[];
  readonly counts: number[][];
}

export interface ReportMetrics {
  readonly correct: number;
  readonly repeats: number;
  readonly accuracy: number | null;
  readonly accuracyInterval: Interval | null;
  readonly perAnswer: AnswerMetrics[];
  readonly confusion: Confusion;
  readonly brier: number | null;
  readonly calibrationError: number | null;
  readonly reliability: ReliabilityBin[];
  /** Scores only, in levels. */
  readonly meanError: number | null;
  readonly bias: number | null;
}

/** Every label, and every answer that was given, must be one of `answers`. */
export function metricsOf(rows: readonly ScoredRow[], answers: readonly string[]): ReportMetrics {
  const confusion: Confusion = confusionOf(rows, answers);
  const correct: number = rows.filter(isCorrect).length;
  const trials: number = distinct(rows).length;
  const forecasts: StatedProbability[] = rows.flatMap((row) => forecastOf(row) ?? []);
  const reliability: ReliabilityBin[] = reliabilityOf(forecasts);
  const errors: number[] = rows.flatMap(({ label, prediction }) =>
    prediction.type === 'score' ? prediction.score - Number(label) : [],
  );
  return {
    correct,
    repeats: rows.length - trials,
    accuracy: ratio(correct, rows.length),
    // A repeat tells nothing new, so it must not narrow the interval.
    accuracyInterval: rows.length === 0 ? null : intervalOf((correct * trials) / rows.length, trials),
    perAnswer: answers.map((_answer, index) => answerMetricsOf(confusion, index)),
    confusion,
    brier: forecasts.length === 0 ? null : brierOf(rows, answers, forecasts),
    calibrationError: forecasts.length === 0 ? null : calibrationErrorOf(reliability),
    reliability,
    meanError: errors.length === 0 ? null : mean(errors, Math.abs),
    bias: errors.length === 0 ? null : mean(errors, (error) => error),
  };
}

/** Wrong rows, the most confident first. They are where a wrong label is most often found. */
export function mistakesOf(rows: readonly ScoredRow[], limit: number): ScoredRow[] {
  return distinct(rows.filter((row) => !isCorrect(row)))
    .map((row) => ({ row, certainty: certaintyOf(row.prediction) ?? 0 }))
    .sort((one, other) => other.certainty - one.certainty)
    .slice(0, limit)
    .map(({ row }) => row);
}

function confusionOf(rows: readonly ScoredRow[], answers: readonly string[]): Confusion {
  const indexes: Map<string, number> = new Map(answers.map((answer, index) => [answer, index]));
  const counts: number[][] = answers.map(() => answers.map(() => 0));
  for (const { label, prediction } of rows) counts[indexes.get(label)!]![indexes.get(answerOf(prediction))!]!++;
  return { answers, counts };
}

function answerMetricsOf({ answers, counts }: Confusion, index: number): AnswerMetrics {
  const right: number = counts[index]![index]!;
  const labelled: number = sum(counts[index]!, (count) => count);
  const given: number = sum(counts, (row) => row[index]!);
  return { answer: answers[index]!, labelled, given, precision: ratio(right, given), recall: ratio(right, labelled) };
}

/** For yes/no, the probability of yes, which is what a threshold cuts. Otherwise that of the answer given. */
function forecastOf(row: ScoredRow): StatedProbability | undefined {
  const { label, prediction } = row;
  if (prediction.type === 'noul') return { probability: prediction.noul, cameTrue: label === YES };
  const probability: number | undefined = certaintyOf(prediction);
  return probability === undefined ? undefined : { probability, cameTrue: isCorrect(row) };
}

/** Summed over all answers where there are several and each has a probability, and otherwise of the one forecast. */
function brierOf(
  rows: readonly ScoredRow[],
  answers: readonly string[],
  forecasts: readonly StatedProbability[],
): number {
  const isWhole: boolean = rows.every(
    ({ prediction }) => prediction.type !== 'noul' && Object.keys(prediction.probabilities).length === answers.length,
  );
  if (!isWhole) return mean(forecasts, ({ probability, cameTrue }) => (probability - Number(cameTrue)) ** 2);
  return mean(rows, ({ label, prediction }) =>
    sum(answers, (answer) => (probabilityOf(prediction, answer)! - Number(answer === label)) ** 2),
  );
}
