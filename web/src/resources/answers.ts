import type { QuestionShape } from '../../../src/gateway/decisions/question';
import { objectOrEmpty } from '../../../src/platform/json/json-text';
import type { Schemas } from '../api/client';
import type { CommonWords } from '../language/words';

type Question = Schemas['QuestionDto'];

export function shapeOf({ type, criteria = {} }: Question): QuestionShape {
  const keys: string[] = Object.keys(criteria);
  if (type === 'noul') return { type };
  return type === 'choice' ? { type, options: keys } : { type, levels: keys.length };
}

/** As labels are stored: `true` and `false`, the options, or the levels' indexes. */
export function answersOf({ type, criteria = {} }: Question): string[] {
  return type === 'noul' ? ['true', 'false'] : Object.keys(criteria);
}

export function answerName(answer: string, question: Question, t: Pick<CommonWords, 'yes' | 'no'>): string {
  if (question.type === 'noul') return answer === 'true' ? t.yes : t.no;
  if (question.type === 'choice') return answer;
  const level: unknown = (question.criteria as unknown[])[Number(answer)];
  const description: unknown = typeof level === 'string' ? level : objectOrEmpty(level).description;
  return typeof description === 'string' ? `${answer} · ${description}` : answer;
}

/** The question whose answers a dataset takes as labels. */
export function labelQuestion({ labels }: Schemas['DatasetSpecDto'], question: Question): Question {
  return labels === 'yes_no' ? { type: 'noul', instructions: question.instructions } : question;
}

export function instructionsOf({ instructions }: Question): string {
  return typeof instructions === 'string' ? instructions : JSON.stringify(instructions);
}
