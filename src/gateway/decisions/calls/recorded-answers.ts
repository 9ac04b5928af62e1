import { hash } from 'node:crypto';
import type { Answer, Probabilities } from '../answer.js';
import type { Question } from '../question.js';

export interface RecordedAnswer {
  /** The question's name in the call. */
  readonly name: string;
  readonly wording: string;
  readonly answer: Answer;
}

type PackedAnswer = [
  name: string,
  wording: string,
  type: Answer['type'],
  value?: number | string,
  probabilities?: Probabilities,
  confidence?: number,
];

/** The same for questions that say the same, however their JSON is spaced, escaped or has its options ordered. */
export function wordingOf({ type, instructions, criteria = [] }: Question): string {
  const parts: unknown[] = 'get' in criteria ? [...criteria].sort(([a], [b]) => (a < b ? -1 : 1)) : [...criteria];
  return hash('sha256', JSON.stringify([type, instructions, parts])).slice(0, 12);
}

/** As lists, since the names of the fields would be most of each record. */
export function packAnswers(answers: readonly RecordedAnswer[]): string {
  return JSON.stringify(answers.map(packed));
}

export function unpackAnswers(text: string | null): RecordedAnswer[] {
  return (JSON.parse(text ?? '[]') as PackedAnswer[]).map(([name, wording, type, value, probabilities, confidence]) => {
    const answer: object = type === 'refusal' ? { type } : { type, [type]: value, confidence, probabilities };
    return { name, wording, answer: answer as Answer };
  });
}

function packed({ name, wording, answer }: RecordedAnswer): PackedAnswer {
  if (answer.type === 'refusal') return [name, wording, answer.type];
  if (answer.type === 'noul') return [name, wording, answer.type, answer.noul];
  const { type, probabilities, confidence } = answer;
  const value: number | string = type === 'choice' ? answer.choice : answer.score;
  return confidence === undefined
    ? [name, wording, type, value, probabilities]
    : [name, wording, type, value, probabilities, confidence];
}
