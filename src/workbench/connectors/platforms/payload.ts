import { type FieldPath, InvalidInput } from '../../../platform/errors/invalid-input.js';
import { isJsonObject } from '../../../platform/json/json-text.js';
import { head } from '../../evaluations/context/cut.js';

const MAX_ID_LENGTH: number = 300;
const MAX_LABEL_BYTES: number = 2000;

/**
 * A place in a platform's JSON. Platforms add, drop and null fields without notice, so a missing or mistyped one reads
 * as undefined. Only what identifies a message is required.
 */
export class Payload {
  constructor(
    readonly value: unknown,
    private readonly path: FieldPath = [],
  ) {}

  at(...keys: string[]): Payload {
    const value: unknown = keys.reduce((at, key) => (isJsonObject(at) ? at[key] : undefined), this.value);
    return new Payload(value, [...this.path, ...keys]);
  }

  /** This, unless it is absent or null. */
  get present(): Payload | undefined {
    return this.value === undefined || this.value === null ? undefined : this;
  }

  get items(): Payload[] {
    return Array.isArray(this.value) ? this.value.map((item, index) => new Payload(item, [...this.path, index])) : [];
  }

  get text(): string | undefined {
    return typeof this.value === 'string' && this.value !== '' ? storable(this.value) : undefined;
  }

  /** A title, a name or an address, cut to a length that no real one has. */
  get label(): string | undefined {
    return this.text && head(this.text, MAX_LABEL_BYTES);
  }

  get number(): number | undefined {
    return typeof this.value === 'number' ? this.value : undefined;
  }

  get flag(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : undefined;
  }

  get time(): string | undefined {
    return isoTime(Date.parse(this.label ?? ''));
  }

  get id(): string {
    const id: string | undefined = this.text ?? this.number?.toString();
    if (id !== undefined && id.length <= MAX_ID_LENGTH) return id;
    throw InvalidInput.at(this.path, `must be a number, or a text of 1 to ${MAX_ID_LENGTH} characters`);
  }

  get whole(): number {
    if (Number.isSafeInteger(this.value)) return this.value as number;
    throw InvalidInput.at(this.path, 'must be a whole number');
  }

  /** For a reply that is of no use unless it is a list. */
  get list(): Payload[] {
    if (Array.isArray(this.value)) return this.items;
    throw InvalidInput.at(this.path, 'must be a list');
  }
}

/** A NUL, or half of a surrogate pair, becomes U+FFFD. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\ufffd');
}

export function isoTime(ms: number): string | undefined {
  const time: Date = new Date(ms);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}
