import type { Question } from '../../gateway/decisions/question.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import { readableText } from '../../platform/json/readable-text.js';
import { NO, YES } from '../statistics/prediction.js';

/** The text that a row shows of a state or an example. */
export function textOf(state: JsonText): string {
  const { text } = objectOrEmpty(objectOrEmpty(state.value).currentMessage);
  return typeof text === 'string' && text.trim() !== '' ? text : readableText(state);
}

/** A text that differs from an example only in case, spacing or how its accents are stored has been seen by the model all the same. */
export function exampleKeyOf(text: string): string {
  return text.normalize().trim().toLowerCase().replace(/\s+/g, ' ');
}

/** The examples in a question's criteria, by answer, whether they were copied there or written by hand. */
export function examplesIn(question: Question): Map<string, JsonText[]> {
  return new Map(
    [...criteriaOf(question)].map(([answer, criterion]) => [answer, criterion?.member('examples')?.items() ?? []]),
  );
}

export function exampleKeysIn(question: Question): Set<string> {
  return new Set([...examplesIn(question).values()].flat().map((example) => exampleKeyOf(textOf(example))));
}

/** The question with more examples. All that its author wrote stays as it is. */
export function withExamples(question: Question, added: ReadonlyMap<string, readonly string[]>): JsonText {
  const criteria: Map<string, unknown> = new Map(
    [...criteriaOf(question)].map(([answer, criterion]) => [
      answer,
      extended(answer, criterion, added.get(answer) ?? []),
    ]),
  );
  return JsonText.of({ ...question, criteria: question.type === 'score' ? [...criteria.values()] : criteria });
}

function criteriaOf(question: Question): ReadonlyMap<string, JsonText | undefined> {
  if (question.type === 'choice') return question.criteria;
  if (question.type === 'score') return new Map(question.criteria.map((level, index) => [String(index), level]));
  return new Map(
    [...new Set([...(question.criteria?.keys() ?? []), YES, NO])].map((side) => [side, question.criteria?.get(side)]),
  );
}

function extended(answer: string, criterion: JsonText | undefined, added: readonly string[]): unknown {
  if (added.length === 0) return criterion;
  if (criterion?.kind !== 'object')
    return { description: criterion?.kind === 'null' ? undefined : criterion, examples: added };

  const examples: JsonText | undefined = criterion.member('examples');
  if (examples !== undefined && examples.kind !== 'array' && examples.kind !== 'null') {
    throw InvalidInput.at(['question', 'criteria', answer, 'examples'], 'of the decision must be an array');
  }
  return new Map<string, unknown>(criterion.members()).set('examples', [...(examples?.items() ?? []), ...added]);
}
