import type { Answer, Refusal } from '../../gateway/decisions/answer.js';
import type { QuestionType } from '../../gateway/decisions/question.js';

export const DEFAULT_THRESHOLD: number = 0.5;

export interface YesNoCondition {
  readonly values: readonly boolean[];
  /** The probability from which the answer is yes. */
  readonly threshold?: number;
}

export interface ChoiceCondition {
  /** The minimum probability of each option. One that reaches its minimum is enough. */
  readonly thresholds: Readonly<Record<string, number>>;
}

/** From `min` up to, but not including, `max`. A range that ends at the top level includes it. */
export interface ScoreCondition {
  readonly min: number;
  readonly max: number;
}

export type Condition = YesNoCondition | ChoiceCondition | ScoreCondition;

/** An answer that a condition can be asked about. No answer is never "no", so a refusal is not one. */
export type UsableAnswer = Exclude<Answer, Refusal>;

export function typeOf(condition: Condition): QuestionType {
  if ('values' in condition) return 'noul';
  return 'thresholds' in condition ? 'choice' : 'score';
}

/** Whether a checked answer meets a condition that fits its question. */
export function matches(condition: Condition, answer: UsableAnswer): boolean {
  if ('values' in condition) {
    return answer.type === 'noul' && condition.values.includes(answer.noul >= thresholdOf(condition));
  }
  if ('thresholds' in condition) return passingOptions(condition, answer).size > 0;
  if (answer.type !== 'score') return false;

  const topLevel: number = Object.keys(answer.probabilities).length - 1;
  return answer.score >= condition.min && (answer.score < condition.max || condition.max === topLevel);
}

/** The options that reach their minimum, with their probabilities. Only a choice has any. */
export function passingOptions(condition: Condition, answer: UsableAnswer): Map<string, number> {
  if (!('thresholds' in condition) || answer.type !== 'choice') return new Map();
  return new Map(
    Object.entries(answer.probabilities).filter(
      ([option, probability]) =>
        Object.hasOwn(condition.thresholds, option) && probability >= condition.thresholds[option]!,
    ),
  );
}

export function thresholdOf(condition: YesNoCondition): number {
  return condition.threshold ?? DEFAULT_THRESHOLD;
}
