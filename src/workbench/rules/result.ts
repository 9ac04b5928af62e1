import { checkAnswer } from '../../gateway/decisions/answer-check.js';
import type { Answer } from '../../gateway/decisions/answer.js';
import type { QuestionShape } from '../../gateway/decisions/question.js';
import type { UsableAnswer } from './condition.js';

export type UnavailableReason =
  | 'timeout'
  | 'capacity'
  | 'credentials'
  | 'unsupported_input'
  | 'invalid_response'
  | 'provider'
  | 'refused'
  | 'insufficient_balance'
  | 'access_revoked';

/** No answer. A type of its own, so that no condition can take it for "no". */
export interface Unavailable {
  readonly type: 'unavailable';
  readonly reason: UnavailableReason;
}

export type StepResult = Answer | Unavailable;

/** What has come back so far, by step id. */
export type Results = ReadonlyMap<string, StepResult>;

export function unavailable(reason: UnavailableReason): Unavailable {
  return { type: 'unavailable', reason };
}

export function usable(result: StepResult): UsableAnswer | Unavailable {
  return result.type === 'refusal' ? unavailable('refused') : result;
}

/** What an unchecked answer is worth. */
export function resultOf(shape: QuestionShape, candidate: unknown): UsableAnswer | Unavailable {
  return usable(checkAnswer(shape, candidate) ?? unavailable('invalid_response'));
}
