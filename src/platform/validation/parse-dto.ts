import type { Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { type FieldProblem, InvalidInput, within } from '../errors/invalid-input.js';
import { isJsonObject, type JsonObject } from '../json/json-text.js';
import { type DeclaredField, declaredFields } from './fields.js';

/** The routes that existing clients call ignore fields that they do not know. Everywhere else one is a typo. */
export type UnknownFields = 'ignore' | 'refuse';

/**
 * Builds a DTO from JSON. Fields are copied by name: class-transformer would drop keys such as `constructor` from
 * free-form values, and `Object.assign` would let `__proto__` replace the class.
 */
export function parseDto<Dto extends object>(
  dto: Type<Dto>,
  json: unknown,
  unknownFields: UnknownFields = 'refuse',
): Dto {
  if (!isJsonObject(json)) throw InvalidInput.at([], 'must be an object');
  const fields: readonly DeclaredField[] = declaredFields(dto);
  const instance: Dto = Object.assign(new dto(), pick(json, fields));

  const problems: FieldProblem[] = problemsOf(instance);
  if (unknownFields === 'refuse') {
    const strays: string[] = Object.keys(json).filter((key) => !fields.some(({ name }) => name === key));
    for (const key of strays) problems.push({ path: [key], problem: 'is not a known field' });
  }
  if (problems.length > 0) throw new InvalidInput(problems);

  for (const { name, nested } of fields) {
    const value: unknown = json[name];
    if (nested === undefined || value === undefined || value === null) continue;
    (instance as JsonObject)[name] = Array.isArray(value)
      ? value.map((item, index) => within([name, index], () => parseDto(nested, item, unknownFields)))
      : within([name], () => parseDto(nested, value, unknownFields));
  }
  return instance;
}

/** Builds a DTO from a query string, whose numbers and flags arrive as text. An empty parameter counts as absent. */
export function parseQuery<Dto extends object>(dto: Type<Dto>, query: JsonObject): Dto {
  const given: [string, unknown][] = Object.entries(pick(query, declaredFields(dto))).filter(([, text]) => text !== '');
  const instance: Dto = plainToInstance(dto, Object.fromEntries(given));
  const problems: FieldProblem[] = problemsOf(instance);
  if (problems.length > 0) throw new InvalidInput(problems, 'query');
  return instance;
}

function pick(source: JsonObject, fields: readonly DeclaredField[]): JsonObject {
  const picked: JsonObject = {};
  for (const { name } of fields) {
    if (source[name] !== undefined && source[name] !== null) picked[name] = source[name];
  }
  return picked;
}

function problemsOf(instance: object): FieldProblem[] {
  return validateSync(instance, { stopAtFirstError: true }).map(({ property, constraints = {} }) => ({
    path: [property],
    problem: Object.values(constraints)[0] ?? 'is not valid',
  }));
}
