import { applyDecorators } from '@nestjs/common';
import { Expose, Transform } from 'class-transformer';
import { IsOptional, ValidateBy } from 'class-validator';
import ipaddr from 'ipaddr.js';

type TextRule = (text: string) => boolean;

function setting(
  rule: string,
  isValid: (value: unknown) => boolean,
  parse: (text: string) => unknown,
): PropertyDecorator {
  return applyDecorators(
    Expose(),
    Transform(({ value }: { value: unknown }) => (typeof value === 'string' ? parse(value) : value)),
    IsOptional(),
    ValidateBy({ name: 'setting', validator: { validate: isValid } }, { message: `$property must be ${rule}` }),
  );
}

export function TextSetting(rule: string, isValid: TextRule = () => true): PropertyDecorator {
  return setting(rule, (value) => isValid(value as string), String);
}

export function ListSetting(rule: string, isValid: TextRule): PropertyDecorator {
  return setting(
    `a comma list of ${rule}`,
    (value) => (value as unknown[]).every((entry) => typeof entry === 'string' && isValid(entry)),
    entriesOf,
  );
}

/** A JSON array will do as well, since a secret key may hold a comma. */
function entriesOf(text: string): unknown[] {
  try {
    const parsed: unknown = JSON.parse(text);
    if (Array.isArray(parsed)) return parsed;
  } catch {
    // It is not JSON, so it is read as a comma list.
  }
  return text.split(',').flatMap((entry) => entry.trim() || []);
}

export function WholeSetting(min: number, max: number): PropertyDecorator {
  return setting(
    `a whole number from ${min} to ${max}`,
    (value) => (value as number) >= min && (value as number) <= max,
    (text) => (/^\d+$/.test(text.trim()) ? Number(text) : Number.NaN),
  );
}

export function ChoiceSetting(choices: readonly string[]): PropertyDecorator {
  return setting(
    `one of ${choices.join(', ')}`,
    (value) => choices.includes(value as string),
    (text) => text.trim().toLowerCase(),
  );
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && isUrl(text);
}

/** `URL` takes a bare % in a password, which the libraries that decode it do not. */
function isUrl(text: string): boolean {
  return URL.canParse(text) && !/%(?![\da-f]{2})/i.test(text);
}

export function isOrigin(text: string): boolean {
  return isHttpUrl(text) && new URL(text).href === `${new URL(text).origin}/`;
}

export function isHostAndPort(text: string): boolean {
  return !/[/?#@*\s]/.test(text) && URL.canParse(`http://${text}`);
}

/** A range of every address is refused: it would let any caller choose the address that they are known by. */
export function isAddressOrRange(text: string): boolean {
  if (/\/0+$/.test(text)) return false;
  return ipaddr.IPv4.isValidFourPartDecimal(text) || ipaddr.IPv6.isValid(text) || ipaddr.isValidCIDR(text);
}

export function isDatabaseUrl(text: string): boolean {
  if (text.startsWith('sqlite:')) return /^sqlite:(?!:memory:$)./.test(text);
  return text.startsWith('mysql://') && isUrl(text) && new URL(text).pathname.length > 1;
}

/** A path, if there is one, is the number of a database. */
export function isRedisUrl(text: string): boolean {
  return /^rediss?:\/\/[^/]/.test(text) && isUrl(text) && /^(\/\d*)?$/.test(new URL(text).pathname);
}
