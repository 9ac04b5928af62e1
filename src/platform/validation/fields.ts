import { applyDecorators, type Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { Transform } from 'class-transformer';
import * as rules from 'class-validator';

// Each decorator declares one field of a DTO: its rule, its limit and its OpenAPI schema.

export interface FieldOptions {
  /** A field that may be absent or null, in which case it keeps its default. */
  readonly optional?: boolean;
  readonly description?: string;
}

interface TextOptions extends FieldOptions {
  readonly min?: number;
  readonly max: number;
  readonly format?: TextFormat;
}

interface RangeOptions extends FieldOptions {
  readonly min: number;
  readonly max: number;
}

export interface TextFormat {
  readonly pattern: RegExp;
  readonly problem: string;
}

export interface DeclaredField {
  readonly name: string;
  readonly nested?: Type<object>;
}

/** MySQL ignores trailing spaces when it compares, and a name must be safe to print. */
export const NAME_FORMAT: TextFormat = {
  pattern: /^(?!\s)\P{Cc}*(?<!\s)$/u,
  problem: 'must not start or end with a space, or hold control characters',
};

/** For a name that becomes part of an address, where one of only dots would be read as a step. */
export const NAME_IN_PATH: TextFormat = {
  pattern: /^(?!\s|\.+$)\P{Cc}*(?<!\s)$/u,
  problem: 'must not start or end with a space, hold control characters or be only dots',
};

const STORABLE: RegExp = /^[^\0\p{Surrogate}]*$/u;
const FIELDS: unique symbol = Symbol('fields');

export function declaredFields(dto: Type<object>): readonly DeclaredField[] {
  return (Reflect.getMetadata(FIELDS, dto.prototype as object) as DeclaredField[] | undefined) ?? [];
}

function field(
  { optional = false, description }: FieldOptions,
  schema: ApiPropertyOptions,
  checks: PropertyDecorator[],
  nested?: Type<object>,
): PropertyDecorator {
  const declare: PropertyDecorator = (target, name) => {
    const others: readonly DeclaredField[] = declaredFields(target.constructor as Type<object>);
    Reflect.defineMetadata(FIELDS, [...others, { name, nested }], target);
  };
  return applyDecorators(
    declare,
    ApiProperty({ ...schema, required: !optional, description } as ApiPropertyOptions),
    optional ? rules.IsOptional() : rules.IsDefined({ message: 'is required' }),
    ...checks,
  );
}

export function Text({ min = 1, max, format, ...options }: TextOptions): PropertyDecorator {
  return field(options, { type: String, minLength: min, maxLength: max }, [
    rules.IsString({ message: 'must be text' }),
    // Counted in code points, as MySQL counts them.
    rules.Matches(new RegExp(`^.{${min},${max}}$`, 'su'), { message: `must be ${min} to ${max} characters long` }),
    rules.Matches(STORABLE, { message: 'must be well-formed Unicode with no NUL character' }),
    ...(format ? [rules.Matches(format.pattern, { message: format.problem })] : []),
  ]);
}

export function TextList({
  max,
  maxItems,
  ...options
}: FieldOptions & { max: number; maxItems: number }): PropertyDecorator {
  const message: string = `must be a list of at most ${maxItems} texts, each of 1 to ${max} characters`;
  return field(options, { type: [String], maxItems }, [
    rules.IsArray({ message }),
    rules.ArrayMaxSize(maxItems, { message }),
    rules.Matches(new RegExp(`^[^\\0\\p{Surrogate}]{1,${max}}$`, 'u'), { each: true, message }),
  ]);
}

export function Day(options: FieldOptions = {}): PropertyDecorator {
  const message: string = 'must be a day, written as 2026-01-31';
  return field(options, { type: String }, [
    rules.Matches(/^\d{4}-\d\d-\d\d$/, { message }),
    rules.IsISO8601({ strict: true }, { message }),
  ]);
}

/** A day, which means its start in UTC, or a time with its zone. `Date.parse` reads both. */
export function Moment(options: FieldOptions = {}): PropertyDecorator {
  const message: string = 'must be a day or a time with its zone, such as 2027-01-31 or 2027-01-31T09:00:00Z';
  return field(options, { type: String, example: '2027-01-31T09:00:00Z' }, [
    rules.Matches(/^\d{4}-\d\d-\d\d(T([01]\d|2[0-3]):\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d))?$/, { message }),
    rules.IsISO8601({ strict: true }, { message }),
  ]);
}

export function OneOf(values: readonly string[], options: FieldOptions = {}): PropertyDecorator {
  const message: string = `must be one of ${values.join(', ')}`;
  return field(options, { type: String, enum: [...values] }, [
    rules.IsString({ message }),
    rules.IsIn(values, { message }),
  ]);
}

export function Flag(options: FieldOptions = {}): PropertyDecorator {
  return field(options, { type: Boolean }, [
    Transform(({ value }: { value: unknown }) =>
      /^(true|false|1|0)$/i.test(String(value)) ? /^(true|1)$/i.test(String(value)) : value,
    ),
    rules.IsBoolean({ message: 'must be true or false' }),
  ]);
}

export function Whole({ min, max, ...options }: RangeOptions): PropertyDecorator {
  const message: string = `must be a whole number from ${min} to ${max}`;
  return field(options, { type: 'integer', minimum: min, maximum: max }, [
    Transform(({ value }: { value: unknown }) => (/^-?\d+$/.test(String(value)) ? Number(value) : value)),
    rules.IsInt({ message }),
    rules.Min(min, { message }),
    rules.Max(max, { message }),
  ]);
}

export function Decimal({ min, max, ...options }: RangeOptions): PropertyDecorator {
  const message: string = `must be a number from ${min} to ${max}`;
  return field(options, { type: Number, minimum: min, maximum: max }, [
    rules.Min(min, { message }),
    rules.Max(max, { message }),
  ]);
}

export function Id(options: FieldOptions = {}): PropertyDecorator {
  return Whole({ min: 1, max: Number.MAX_SAFE_INTEGER, ...options });
}

export function IdList({ maxItems, ...options }: FieldOptions & { maxItems: number }): PropertyDecorator {
  const message: string = `must be a list of at most ${maxItems} ids`;
  return field(options, { type: 'integer', isArray: true, maxItems }, [
    rules.IsArray({ message }),
    rules.ArrayMaxSize(maxItems, { message }),
    rules.ValidateBy(
      { name: 'id', validator: { validate: (id) => Number.isSafeInteger(id) } },
      { each: true, message },
    ),
  ]);
}

/** Any object. It is passed on as it came, and never walked. */
export function FreeForm(options: FieldOptions = {}): PropertyDecorator {
  return field(options, { type: Object, additionalProperties: true }, [
    rules.IsObject({ message: 'must be an object' }),
  ]);
}

/** A value that a validator of its own judges later. */
export function CheckedLater(schema: ApiPropertyOptions, options: FieldOptions = {}): PropertyDecorator {
  return field(options, schema, []);
}

export function Nested(dto: Type<object>, options: FieldOptions = {}): PropertyDecorator {
  return field(options, { type: dto }, [rules.IsObject({ message: 'must be an object' })], dto);
}

export function NestedList(
  dto: Type<object>,
  { maxItems, ...options }: FieldOptions & { maxItems: number },
): PropertyDecorator {
  const message: string = `must be a list of at most ${maxItems} objects`;
  return field(
    options,
    { type: [dto], maxItems },
    [rules.IsArray({ message }), rules.ArrayMaxSize(maxItems, { message })],
    dto,
  );
}
