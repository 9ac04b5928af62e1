import { type FieldPath, InvalidInput } from '../../platform/errors/invalid-input.js';
import { isJsonObject } from '../../platform/json/json-text.js';
import { fill, type Lookup } from './placeholders.js';

const MAX_HEADERS: number = 50;
const MAX_VALUE_LENGTH: number = 8192;

/** The server sets these itself, or they belong to the connection. */
const RESERVED: ReadonlySet<string> = new Set(
  `authorization proxy-authorization cookie x-request-id accept accept-encoding content-type content-length
   content-encoding host connection keep-alive transfer-encoding te trailer upgrade expect`.split(/\s+/),
);

export type HeaderEntry = readonly [name: string, value: string];

/** A header of this name is saved, since existing clients send such, but never sent. */
export function isReservedHeader(name: string): boolean {
  return RESERVED.has(name.toLowerCase());
}

/** Refuses, on saving, headers that could not be sent. Returns their names. */
export function checkCustomHeaders(headers: unknown, path: FieldPath): string[] {
  if (headers === undefined || headers === null) return [];
  if (!isJsonObject(headers) || Object.keys(headers).length > MAX_HEADERS) {
    throw InvalidInput.at(path, `must be an object of at most ${MAX_HEADERS} headers`);
  }
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]{1,100}$/.test(name)) throw InvalidInput.at([...path, name], 'is not a valid header name');
    if (typeof value !== 'string' || value.length > MAX_VALUE_LENGTH || /\p{Cc}/u.test(value)) {
      throw InvalidInput.at([...path, name], `must be one line of text, at most ${MAX_VALUE_LENGTH} characters long`);
    }
    fill(value, (placeholder) => {
      if (placeholder === 'model_config.api_key') throw InvalidInput.at([...path, name], 'must not copy the API key');
      return undefined;
    });
  }
  return Object.keys(headers);
}

/** Of two headers with one name the later wins. With a `lookup`, placeholders are filled and unknown ones emptied. */
export function sendableHeaders(headers: readonly HeaderEntry[], lookup?: Lookup): Record<string, string> {
  const byName: Map<string, string> = new Map(headers.map(([name, value]) => [name.toLowerCase(), value]));
  const otherHeader: Lookup = (name) => (name.startsWith('env.') ? byName.get(name.slice(4).toLowerCase()) : undefined);
  return Object.fromEntries(
    [...byName]
      .filter(([name]) => !isReservedHeader(name))
      .map(([name, value]) => [
        name,
        toAscii(lookup ? fillWithin(value, (each) => lookup(each) ?? otherHeader(each)) : value),
      ]),
  );
}

/** Headers that quote each other many times over could otherwise grow to megabytes. */
function fillWithin(template: string, lookup: Lookup): string {
  let room: number = MAX_VALUE_LENGTH;
  return fill(template, (name) => {
    const value: string = (lookup(name) ?? '').slice(0, room);
    room -= value.length;
    return value;
  });
}

/** A header cannot carry other characters, and a user's name may hold any. */
function toAscii(value: string): string {
  return value.toWellFormed().replace(/[^ -~]+/g, encodeURIComponent);
}
