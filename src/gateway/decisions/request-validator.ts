import { type FieldPath, InvalidInput, within } from '../../platform/errors/invalid-input.js';
import type { JsonKind, JsonText } from '../../platform/json/json-text.js';
import { type DecisionRequest, type Question, QUESTION_TYPES } from './question.js';

export const MAX_QUESTIONS: number = 20;
export const MAX_OPTIONS: number = 255;
export const MIN_LEVELS: number = 2;
export const MAX_LEVELS: number = 10;

const CONTENT_KINDS: readonly JsonKind[] = ['string', 'object', 'array'];
const QUESTION_FIELDS: readonly string[] = ['type', 'instructions', 'criteria'];

export function parseDecisionRequest(state: JsonText | undefined, questions: JsonText | undefined): DecisionRequest {
  return { state: parseState(state), questions: within(['questions'], () => parseQuestions(questions)) };
}

export function parseState(state: JsonText | undefined): JsonText {
  if (state !== undefined && CONTENT_KINDS.includes(state.kind)) return state;
  throw InvalidInput.at(['state'], 'must be a string, an object or an array');
}

/** The one validator of questions, whichever route or resource they arrive in. */
export function parseQuestion(json: JsonText | undefined): Question {
  if (json?.kind !== 'object') throw InvalidInput.at([], 'must be an object with a type and instructions');
  const fields: Map<string, JsonText> = namedMembers(json, []);
  const unknown: string | undefined = [...fields.keys()].find((name) => !QUESTION_FIELDS.includes(name));
  if (unknown !== undefined) throw InvalidInput.at([unknown], 'is not a known field');

  const type: Question['type'] | undefined = QUESTION_TYPES.find((known) => known === fields.get('type')?.value);
  if (type === undefined) throw InvalidInput.at(['type'], 'must be noul (yes/no), choice or score');

  const instructions: JsonText = parseInstructions(fields.get('instructions'));
  const criteria: JsonText | undefined = fields.get('criteria');
  switch (type) {
    case 'noul':
      return { type, instructions, criteria: parseSides(criteria) };
    case 'choice':
      return { type, instructions, criteria: parseOptions(criteria) };
    case 'score':
      return { type, instructions, criteria: parseLevels(criteria) };
  }
}

function parseQuestions(json: JsonText | undefined): Map<string, Question> {
  if (json?.kind !== 'object') throw InvalidInput.at([], 'must be an object of named questions');
  const named: Map<string, JsonText> = namedMembers(json, []);
  if (named.size < 1 || named.size > MAX_QUESTIONS) {
    throw InvalidInput.at([], `must hold 1 to ${MAX_QUESTIONS} questions, not ${named.size}`);
  }
  return new Map([...named].map(([name, question]) => [name, within([name], () => parseQuestion(question))]));
}

function parseInstructions(json: JsonText | undefined): JsonText {
  if (json !== undefined && CONTENT_KINDS.includes(json.kind) && !isEmpty(json)) return json;
  throw InvalidInput.at(['instructions'], 'must be text, an object or an array, and not empty');
}

function parseSides(json: JsonText | undefined): Map<string, JsonText> | undefined {
  if (json === undefined || json.kind === 'null') return undefined;
  const sides: Map<string, JsonText> = namedMembers(json, ['criteria']);
  if (json.kind === 'object' && [...sides.keys()].every((side) => side === 'true' || side === 'false')) return sides;
  throw InvalidInput.at(['criteria'], 'must be an object whose only keys are "true" and "false"');
}

function parseOptions(json: JsonText | undefined): Map<string, JsonText> {
  if (json?.kind !== 'object') throw InvalidInput.at(['criteria'], 'must be an object of options and descriptions');
  const options: Map<string, JsonText> = namedMembers(json, ['criteria']);
  if (options.size >= 1 && options.size <= MAX_OPTIONS) return options;
  throw InvalidInput.at(['criteria'], `must hold 1 to ${MAX_OPTIONS} options, not ${options.size}`);
}

function parseLevels(json: JsonText | undefined): JsonText[] {
  if (json?.kind !== 'array') throw InvalidInput.at(['criteria'], 'must be an array of levels, lowest first');
  const levels: JsonText[] = json.items();
  if (levels.length < MIN_LEVELS || levels.length > MAX_LEVELS) {
    throw InvalidInput.at(['criteria'], `must hold ${MIN_LEVELS} to ${MAX_LEVELS} levels, not ${levels.length}`);
  }
  const undescribed: number = levels.findIndex((level) => level.kind === 'null');
  if (undescribed !== -1) throw InvalidInput.at(['criteria', undescribed], 'must describe the level, not be null');
  return levels;
}

function namedMembers(json: JsonText, path: FieldPath): Map<string, JsonText> {
  const members: Map<string, JsonText> = new Map();
  for (const [name, value] of json.members()) {
    if (name.trim() === '') throw InvalidInput.at(path, 'must not hold a blank name');
    if (members.has(name)) throw InvalidInput.at([...path, name], 'is given twice');
    members.set(name, value);
  }
  return members;
}

function isEmpty(content: JsonText): boolean {
  const inside: string = content.kind === 'string' ? (content.value as string) : content.text.slice(1, -1);
  return inside.trim() === '';
}
