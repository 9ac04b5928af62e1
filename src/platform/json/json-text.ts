import { endOfString, nestsDeeperThan, splitContainer } from './json-scan.js';

const MAX_JSON_DEPTH: number = 64;

export type JsonKind = 'object' | 'array' | 'string' | 'number' | 'boolean' | 'null';
export type JsonObject = Record<string, unknown>;
export type JsonMember = [name: string, value: JsonText];

/** Its message completes a sentence about the text, and never quotes it. */
export class JsonSyntaxError extends Error {}

const KIND_BY_FIRST_CHARACTER: Record<string, JsonKind> = {
  '{': 'object',
  '[': 'array',
  '"': 'string',
  t: 'boolean',
  f: 'boolean',
  n: 'null',
};

/**
 * Valid JSON, kept as its sender wrote it. A round trip through `JSON.parse` would round large integers, move
 * integer-like keys to the front and hide repeated ones.
 */
export class JsonText {
  private constructor(
    readonly text: string,
    private parsed?: unknown,
  ) {}

  static parse(text: string, maxDepth: number = MAX_JSON_DEPTH): JsonText {
    // Depth comes first: whatever walks the value later is recursive.
    if (nestsDeeperThan(text, maxDepth)) {
      throw new JsonSyntaxError(`is nested more than ${maxDepth} levels deep`);
    }
    try {
      return new JsonText(text.trim(), JSON.parse(text));
    } catch {
      throw new JsonSyntaxError('is not valid JSON');
    }
  }

  static of(value: unknown): JsonText {
    return new JsonText(stringifyJson(value));
  }

  /** Several times quicker than `of`, for a value that holds no `Map` and no `JsonText`. */
  static ofPlain(value: object): JsonText {
    return new JsonText(JSON.stringify(value));
  }

  get kind(): JsonKind {
    return KIND_BY_FIRST_CHARACTER[this.text.charAt(0)] ?? 'number';
  }

  get value(): unknown {
    this.parsed ??= JSON.parse(this.text);
    return this.parsed;
  }

  /** An object's members in written order, repeats included. Any other kind has none. */
  members(): JsonMember[] {
    if (this.kind !== 'object') return [];
    return splitContainer(this.text).map((part) => {
      const nameEnd: number = endOfString(part, 0) + 1;
      const value: string = part.slice(part.indexOf(':', nameEnd) + 1).trimStart();
      const name: string = part.slice(1, nameEnd - 1);
      return [name.includes('\\') ? (JSON.parse(`"${name}"`) as string) : name, new JsonText(value)];
    });
  }

  member(name: string): JsonText | undefined {
    return this.members().findLast(([candidate]) => candidate === name)?.[1];
  }

  /** An array's items. Any other kind has none. */
  items(): JsonText[] {
    return this.kind === 'array' ? splitContainer(this.text).map((part) => new JsonText(part)) : [];
  }

  toJSON(): unknown {
    return this.value;
  }
}

/** Like `JSON.stringify`, but a `JsonText` goes in untouched and a `Map` becomes an object in the map's order. */
export function stringifyJson(value: unknown): string {
  if (typeof value !== 'object' || value === null || value instanceof Date) return JSON.stringify(value) ?? 'null';
  if (value instanceof JsonText) return value.text;
  if (Array.isArray(value)) return `[${value.map(stringifyJson).join(',')}]`;

  const members: Iterable<[string, unknown]> = value instanceof Map ? value : Object.entries(value);
  let text: string = '';
  for (const [name, member] of members) {
    if (member !== undefined) text += `${text === '' ? '' : ','}${quoted(name)}:${stringifyJson(member)}`;
  }
  return `{${text}}`;
}

/** Most names need no escape, and the test is cheaper than the call. */
function quoted(name: string): string {
  return /^[\w-]*$/.test(name) ? `"${name}"` : JSON.stringify(name);
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one: for reading optional parts of free-form documents. */
export function objectOrEmpty(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}
