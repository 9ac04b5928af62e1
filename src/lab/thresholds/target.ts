import type { QuestionShape } from '../../gateway/decisions/question.js';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Condition } from '../../workbench/rules/condition.js';
import { NO, type Prediction, probabilityOf, type ScoredRow, YES } from '../statistics/prediction.js';
import type { Observation, Side } from '../statistics/threshold.js';

/** A range must have some width, even one that is meant for the top score alone. */
const NARROWEST_RANGE: number = 0.0001;

/** The condition whose threshold is sought, by the answers that it should match. */
export interface ThresholdTarget {
  readonly shape: QuestionShape;
  readonly answers: readonly string[];
  readonly side: Side;
}

/** `answers` must be distinct answers of the question. */
export function targetOf(shape: QuestionShape, answers: readonly string[]): ThresholdTarget {
  if (shape.type === 'choice') return { shape, answers, side: 'from' };
  if (shape.type === 'noul') {
    if (answers.length > 1) throw InvalidInput.at(['answers'], 'must hold either yes or no');
    return { shape, answers, side: answers[0] === NO ? 'below' : 'from' };
  }
  const levels: number[] = answers.map(Number);
  const isTop: boolean = Math.min(...levels) === shape.levels - levels.length;
  const isBottom: boolean = Math.max(...levels) === levels.length - 1;
  if (isTop === isBottom)
    throw InvalidInput.at(['answers'], 'must be the levels from one up to the top, or down to 0, and not all');
  return { shape, answers, side: isTop ? 'from' : 'below' };
}

/** Refuses a threshold that is past the end of the question's scale. */
export function thresholdOn({ shape }: ThresholdTarget, threshold: number): number {
  const top: number = shape.type === 'score' ? shape.levels - 1 : 1;
  if (threshold > top) throw InvalidInput.at(['threshold'], `must be a number from 0 to ${top}`);
  return threshold;
}

/** Labels are the question's answers, or else yes for the rows that should match. */
export function observationOf(
  { label, prediction }: ScoredRow,
  target: ThresholdTarget,
  labelsAreAnswers: boolean,
): Observation {
  return {
    value: valueOf(prediction, target),
    isWanted: labelsAreAnswers ? target.answers.includes(label) : label === YES,
  };
}

/** Null where the threshold is past the end of the scale, so that every answer would match. */
export function conditionAt({ shape, answers, side }: ThresholdTarget, threshold: number): Condition | null {
  if (shape.type === 'choice') return { thresholds: Object.fromEntries(answers.map((option) => [option, threshold])) };
  if (shape.type === 'noul') return threshold > 1 ? null : { values: [side === 'from'], threshold };
  const top: number = shape.levels - 1;
  const edge: number = Math.min(threshold, top - NARROWEST_RANGE);
  if (side === 'from') return { min: edge, max: top };
  return threshold > top ? null : { min: 0, max: edge };
}

/** Any one option that reaches its minimum makes a choice condition match, so the most probable one counts. */
function valueOf(prediction: Prediction, { answers }: ThresholdTarget): number {
  if (prediction.type === 'noul') return prediction.noul;
  if (prediction.type === 'score') return prediction.score;
  const probabilities: (number | undefined)[] = answers.map((option) => probabilityOf(prediction, option));
  if (!probabilities.includes(undefined)) return Math.max(...(probabilities as number[]));
  throw conflict(
    "A choice condition needs each option's probability, and only the chosen one's was imported",
    'needs_probabilities',
  );
}
