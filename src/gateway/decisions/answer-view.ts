import type { Answer, Probabilities } from './answer.js';
import type { Question } from './question.js';

/** An answer as callers get it, for `stringifyJson`: options in the question's order, and a score with its legend. */
export function answerView(question: Question, answer: Answer): object {
  if (question.type === 'choice' && answer.type === 'choice') {
    return { ...answer, probabilities: inOrder(question.criteria.keys(), answer.probabilities) };
  }
  if (question.type === 'score' && answer.type === 'score') {
    return { ...answer, legend: Object.fromEntries(question.criteria.entries()) };
  }
  return answer;
}

export function answerViews(
  questions: ReadonlyMap<string, Question>,
  answers: ReadonlyMap<string, Answer>,
): Map<string, object> {
  return new Map([...answers].map(([name, answer]) => [name, answerView(questions.get(name)!, answer)]));
}

function inOrder(options: Iterable<string>, probabilities: Probabilities): Map<string, number | undefined> {
  return new Map([...options].map((option) => [option, probabilities[option]]));
}
