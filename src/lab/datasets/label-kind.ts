import type { Question } from '../../gateway/decisions/question.js';
import { Labels } from '../files/labels.js';

/** What a dataset's labels say: the question's own answers, or whether a condition should match. */
export type LabelKind = 'answers' | 'yes_no';

/** Whether its labels say what the answer should be. */
export function labelsAnswers(kind: LabelKind | undefined, { type }: Pick<Question, 'type'>): boolean {
  return kind !== 'yes_no' || type === 'noul';
}

export function labelsOf(kind: LabelKind | undefined, question: Question): Labels {
  return labelsAnswers(kind, question) ? Labels.of(question) : Labels.yesNo();
}
