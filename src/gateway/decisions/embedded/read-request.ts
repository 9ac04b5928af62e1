import { type FieldPath, InvalidInput, within } from '../../../platform/errors/invalid-input.js';
import { isJsonObject, type JsonText } from '../../../platform/json/json-text.js';
import type { DecisionRequest, Question } from '../question.js';
import type { EmbeddedRequest, Category, EmbeddedQuestion } from './messages.js';
import { excerptOf, nameAsWords } from './text.js';

export const MAX_EXAMPLES_PER_QUESTION: number = 2000;
const MAX_EXAMPLES_PER_REQUEST: number = 10_000;

interface Criterion {
  readonly name: string;
  readonly path: FieldPath;
  readonly description: unknown;
  readonly examples: readonly unknown[];
}

/** Reduces a request to the texts that the classifier reads, within its limits. */
export function readRequest({ state, questions }: DecisionRequest): EmbeddedRequest {
  const reduced: Map<string, EmbeddedQuestion> = new Map();
  let examples: number = 0;
  for (const [name, given] of questions) {
    const question: EmbeddedQuestion = within(['questions', name, 'criteria'], () => readQuestion(given));
    reduced.set(name, question);
    examples += countExamples(question.categories);
    if (examples > MAX_EXAMPLES_PER_REQUEST) throw tooManyExamples(['questions'], MAX_EXAMPLES_PER_REQUEST);
  }
  return { ...excerptOf(state.value), questions: reduced };
}

export function countExamples(categories: readonly Pick<Criterion, 'examples'>[]): number {
  return categories.reduce((count, { examples }) => count + examples.length, 0);
}

function readQuestion(question: Question): EmbeddedQuestion {
  const criteria: Criterion[] = criteriaOf(question);
  if (countExamples(criteria) > MAX_EXAMPLES_PER_QUESTION) throw tooManyExamples([], MAX_EXAMPLES_PER_QUESTION);
  const categories: Category[] = criteria.map(readCategory);
  return {
    type: question.type,
    categories: question.type === 'choice' ? categories.map(describedOrNamed) : categories,
  };
}

function criteriaOf(question: Question): Criterion[] {
  switch (question.type) {
    case 'noul':
      return ['true', 'false'].map((side) => splitCriterion(side, question.criteria?.get(side)));
    case 'choice':
      return [...question.criteria].map(([option, json]) => splitCriterion(option, json));
    case 'score':
      return question.criteria.map((json, level) => splitCriterion(level, json));
  }
}

function splitCriterion(key: string | number, json: JsonText | undefined): Criterion {
  const content: unknown = json?.value;
  if (!isJsonObject(content)) return { name: String(key), path: [key], description: content, examples: [] };

  const { examples = null, ...rest } = content;
  if (examples !== null && !Array.isArray(examples)) throw InvalidInput.at([key, 'examples'], 'must be an array');
  return { name: String(key), path: [key], description: rest.description ?? rest, examples: examples ?? [] };
}

function readCategory({ name, path, description, examples }: Criterion): Category {
  const texts: string[] = examples.map((example) => excerptOf(example).text);
  const blank: number = texts.indexOf('');
  if (blank !== -1) throw InvalidInput.at([...path, 'examples', blank], 'must hold some text');
  return { name, description: excerptOf(description).text, examples: texts };
}

/** An option's name stands in for a description that is missing. A side's or a level's name says nothing. */
function describedOrNamed(option: Category): Category {
  return option.description === '' ? { ...option, description: nameAsWords(option.name) } : option;
}

function tooManyExamples(path: FieldPath, limit: number): InvalidInput {
  return InvalidInput.at(path, `must hold at most ${limit} examples for the embedded model`);
}
