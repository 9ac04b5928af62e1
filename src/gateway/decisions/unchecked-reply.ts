import type { Usage } from '../billing/usage.js';
import { checkAnswer } from './answer-check.js';
import type { Answer, AnswerNote } from './answer.js';
import type { NamedCandidate } from './protocols/decision-protocol.js';
import { type Question, shapeOf } from './question.js';

/** What a model sent back, before its answers are checked. */
export interface UncheckedReply {
  /** The version that answered, which may differ from the alias that was asked. */
  readonly answeredBy?: string;
  readonly usage?: Usage;
  readonly candidates: readonly NamedCandidate[];
  readonly notes?: ReadonlyMap<string, AnswerNote>;
}

/**
 * The valid answers, in the questions' order. They are paired by name, so one that is missing or repeated is left out
 * instead of shifting the rest. An answer to a question that nobody asked discredits them all.
 */
export function validAnswers(
  questions: ReadonlyMap<string, Question>,
  { candidates }: UncheckedReply,
): Map<string, Answer> {
  const byName: Map<string, unknown> = new Map();
  for (const [name, candidate] of candidates) {
    if (typeof name !== 'string' || !questions.has(name)) return new Map();
    byName.set(name, byName.has(name) ? undefined : candidate);
  }

  const answers: Map<string, Answer> = new Map();
  for (const [name, question] of questions) {
    const answer: Answer | undefined = checkAnswer(shapeOf(question), byName.get(name));
    if (answer !== undefined) answers.set(name, answer);
  }
  return answers;
}
