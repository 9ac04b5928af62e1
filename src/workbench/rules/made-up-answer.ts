import type { QuestionShape } from '../../gateway/decisions/question.js';
import type { UsableAnswer } from './condition.js';
import * as read from './readers.js';
import type { JsonReader } from './readers.js';
import { resultOf, type Unavailable, unavailable } from './result.js';

type MadeUpNumbers = { yes: number } | { probabilities: Record<string, number> } | { score: number };

/** Only the part of an answer that rules read. */
export type MadeUpAnswer = MadeUpNumbers | 'unavailable' | 'refused';

const numbers: JsonReader<MadeUpNumbers> = read.variants<MadeUpNumbers>(
  {
    yes: read.fields({ yes: read.number }),
    probabilities: read.fields({ probabilities: read.recordOf(read.number) }),
    score: read.fields({ score: read.number }),
  },
  'must be "unavailable", "refused", or an object with yes, probabilities or score',
);

export function madeUpAnswer(json: unknown): MadeUpAnswer {
  return json === 'unavailable' || json === 'refused' ? json : numbers(json);
}

/** Completes the answer, then checks it as a provider's would be. */
export function madeUpResult(shape: QuestionShape, answer: MadeUpAnswer): UsableAnswer | Unavailable {
  if (typeof answer === 'string') return unavailable(answer === 'refused' ? answer : 'provider');
  return resultOf(shape, complete(shape, answer));
}

function complete(shape: QuestionShape, answer: MadeUpNumbers): object {
  if ('yes' in answer) return { type: 'noul', noul: answer.yes };
  if ('probabilities' in answer) {
    const [top] = Object.entries(answer.probabilities).toSorted(([, one], [, other]) => other - one);
    return { type: 'choice', choice: top?.[0], ...answer };
  }
  // The two levels around the score share the probability, so that the score is their mean.
  const shares: [number, number][] = Array.from({ length: shape.type === 'score' ? shape.levels : 0 }, (_, level) => [
    level,
    Math.max(0, 1 - Math.abs(answer.score - level)),
  ]);
  return { type: 'score', ...answer, probabilities: Object.fromEntries(shares) };
}
