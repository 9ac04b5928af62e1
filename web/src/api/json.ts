import { InvalidInput } from '../../../src/platform/errors/invalid-input';
import { JsonSyntaxError, JsonText, stringifyJson } from '../../../src/platform/json/json-text';
import { ApiFailure, type FieldProblem } from './failure';

/** Runs one of the server's own checks here, and reports what it finds as the server would, under `path`. */
export function checkedAt<Result>(path: FieldProblem['path'], check: () => Result): Result {
  try {
    return check();
  } catch (error: unknown) {
    if (error instanceof JsonSyntaxError) throw ApiFailure.at(path, error.message);
    if (error instanceof InvalidInput) throw new ApiFailure(400, error.message, error.under(path).problems);
    throw error;
  }
}

/** An object that keeps its members' order, and any name that is given twice. */
export function objectOf(members: readonly (readonly [name: string, value: unknown])[]): JsonText {
  const parts: string[] = members.map(([name, value]) => `${JSON.stringify(name)}:${stringifyJson(value)}`);
  return JsonText.parse(`{${parts.join(',')}}`, Infinity);
}

/**
 * Lays JSON out for reading. Unlike `JSON.stringify`, it moves no key and rounds no number. `words` respells `true`,
 * `false` and `null`, for a language that has its own.
 */
export function indented(json: JsonText, margin: string = '', words: Partial<Record<string, string>> = {}): string {
  if (json.kind === 'string') return JSON.stringify(json.value);
  if (json.kind !== 'object' && json.kind !== 'array') return words[json.text] ?? json.text;
  const inner: string = `${margin}  `;
  const lines: string[] = [
    ...json.members().map(([name, value]) => `${inner}${JSON.stringify(name)}: ${indented(value, inner, words)}`),
    ...json.items().map((item) => inner + indented(item, inner, words)),
  ];
  const [open, close] = json.kind === 'object' ? ['{', '}'] : ['[', ']'];
  return lines.length === 0 ? open + close : `${open}\n${lines.join(',\n')}\n${margin}${close}`;
}

/** Text as it is, and anything else as JSON. */
export function shown(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}
