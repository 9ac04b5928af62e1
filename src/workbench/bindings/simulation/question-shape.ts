import type { QuestionShape } from '../../../gateway/decisions/question.js';
import { MAX_LEVELS, MAX_OPTIONS, MIN_LEVELS } from '../../../gateway/decisions/request-validator.js';
import { within } from '../../../platform/errors/invalid-input.js';
import * as read from '../../rules/readers.js';
import type { JsonReader } from '../../rules/readers.js';

const type: JsonReader<string> = read.oneOf(['boolean', 'noul', 'choice', 'score']);

const keys: JsonReader<string[]> = read.satisfying(
  (json) =>
    Array.isArray(json) &&
    json.length >= 1 &&
    json.length <= MAX_OPTIONS &&
    json.every((key) => typeof key === 'string' && key.trim() !== '') &&
    new Set(json).size === json.length,
  `must be an array of 1 to ${MAX_OPTIONS} different names`,
);

const levels: JsonReader<number> = read.satisfying(
  (json) => typeof json === 'number' && Number.isInteger(json) && json >= MIN_LEVELS && json <= MAX_LEVELS,
  `must be a whole number from ${MIN_LEVELS} to ${MAX_LEVELS}`,
);

/** A question without its wording, which plays no part in matching. */
export function questionShape(json: unknown): QuestionShape {
  const given: unknown = read.object(json).type;
  switch (within(['type'], () => type(given))) {
    case 'choice':
      return { type: 'choice', options: read.fields({ type, keys })(json).keys };
    case 'score':
      return { type: 'score', levels: read.fields({ type, levels })(json).levels };
    default:
      read.fields({ type })(json);
      return { type: 'noul' };
  }
}
