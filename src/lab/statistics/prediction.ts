import type { QuestionShape } from '../../gateway/decisions/question.js';
import { DEFAULT_THRESHOLD } from '../../workbench/rules/condition.js';
import type { RowProvenance } from './evidence.js';

export const YES: string = 'true';
export const NO: string = 'false';

/** A model's answer. One that was recorded elsewhere may give only some of its probabilities. */
export type Prediction =
  | { readonly type: 'noul'; readonly noul: number }
  | { readonly type: 'choice'; readonly choice: string; readonly probabilities: Readonly<Record<string, number>> }
  | { readonly type: 'score'; readonly score: number; readonly probabilities: Readonly<Record<string, number>> };

/** A labelled row that was answered. */
export interface ScoredRow extends RowProvenance {
  readonly id: number;
  readonly label: string;
  readonly prediction: Prediction;
}

/** A question's answers as labels spell them: `true` and `false`, the options, or the levels' indexes. */
export function answersOf(shape: QuestionShape): readonly string[] {
  if (shape.type === 'noul') return [YES, NO];
  return shape.type === 'choice' ? shape.options : Array.from({ length: shape.levels }, (_, level) => String(level));
}

/** Tells an answer from a refusal or an outage, neither of which is ever scored. */
export function isPrediction<Result extends { readonly type: string }>(result: Result): result is Result & Prediction {
  return result.type !== 'refusal' && result.type !== 'unavailable';
}

export function answerOf(prediction: Prediction): string {
  if (prediction.type === 'noul') return prediction.noul >= DEFAULT_THRESHOLD ? YES : NO;
  return prediction.type === 'choice' ? prediction.choice : String(Math.round(prediction.score));
}

export function probabilityOf(prediction: Prediction, answer: string): number | undefined {
  if (prediction.type === 'noul') return answer === YES ? prediction.noul : 1 - prediction.noul;
  return Object.hasOwn(prediction.probabilities, answer) ? prediction.probabilities[answer] : undefined;
}

/** The probability of the answer that was given. */
export function certaintyOf(prediction: Prediction): number | undefined {
  return probabilityOf(prediction, answerOf(prediction));
}

export function isCorrect({ label, prediction }: ScoredRow): boolean {
  return answerOf(prediction) === label;
}
