import { InvalidInput, within } from '../../platform/errors/invalid-input.js';
import { isJsonObject, type JsonObject } from '../../platform/json/json-text.js';

const MAX_NAME_LENGTH: number = 255;

/** Gives parsed JSON a type, or throws `InvalidInput`. Rules are unions keyed by users' text, which DTOs cannot say. */
export type JsonReader<Value> = (json: unknown) => Value;

export function satisfying<Value>(test: (json: unknown) => boolean, problem: string): JsonReader<Value> {
  return (json) => {
    if (test(json)) return json as Value;
    throw InvalidInput.at([], json === undefined ? `is required, and ${problem}` : problem);
  };
}

export const anything: JsonReader<unknown> = (json) => json;
export const object: JsonReader<JsonObject> = satisfying(isJsonObject, 'must be an object');
export const flag: JsonReader<boolean> = satisfying((json) => typeof json === 'boolean', 'must be true or false');
export const number: JsonReader<number> = satisfying(Number.isFinite, 'must be a number');
export const text: JsonReader<string> = satisfying(
  isShortText,
  `must be text of at most ${MAX_NAME_LENGTH} characters`,
);
export const name: JsonReader<string> = satisfying(
  (json) => isShortText(json) && json.trim() !== '',
  `must be a name of 1 to ${MAX_NAME_LENGTH} characters`,
);

export function oneOf<const Word extends string>(words: readonly Word[]): JsonReader<Word> {
  return satisfying((json) => words.includes(json as Word), `must be one of: ${words.join(', ')}`);
}

export function refused(problem: string): JsonReader<never> {
  return () => {
    throw InvalidInput.at([], problem);
  };
}

export function optional<Value>(read: JsonReader<Value>): JsonReader<Value | undefined> {
  return (json) => (json === undefined ? undefined : read(json));
}

export function nullable<Value>(read: JsonReader<Value>): JsonReader<Value | undefined> {
  return (json) => optional(read)(json ?? undefined);
}

export function listOf<Item>(read: JsonReader<Item>): JsonReader<Item[]> {
  const array: JsonReader<unknown[]> = satisfying(Array.isArray, 'must be an array');
  return (json) => array(json).map((item, index) => within([index], () => read(item)));
}

/** An object whose keys are the user's own. */
export function recordOf<Value>(read: JsonReader<Value>): JsonReader<Record<string, Value>> {
  return (json) =>
    Object.fromEntries(Object.entries(object(json)).map(([key, value]) => [key, within([key], () => read(value))]));
}

/** An object with these fields and no others. */
export function fields<Shape>(readers: { [Key in keyof Shape]-?: JsonReader<Shape[Key]> }): JsonReader<Shape> {
  return (json) => {
    const given: JsonObject = object(json);
    const unknown: string | undefined = Object.keys(given).find((key) => !Object.hasOwn(readers, key));
    if (unknown !== undefined) throw InvalidInput.at([unknown], 'is not a known field');

    const entries: [string, unknown][] = Object.entries<JsonReader<unknown>>(readers).map(([key, read]) => [
      key,
      within([key], () => read(given[key])),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Shape;
  };
}

/** One of several kinds of object, told apart by a field that only one kind has. */
export function variants<Value>(byField: Record<string, JsonReader<Value>>, problem: string): JsonReader<Value> {
  return (json) => {
    const field: string | undefined = Object.keys(byField).find((key) => isJsonObject(json) && key in json);
    if (field === undefined) throw InvalidInput.at([], problem);
    return byField[field]!(json);
  };
}

function isShortText(json: unknown): json is string {
  return typeof json === 'string' && json.length <= MAX_NAME_LENGTH;
}
