import { seeded } from '../lab/random.js';

export function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);
}

export function replaced(whole, path, value) {
  const copy = structuredClone(whole);
  path.slice(0, -1).reduce((at, key) => at[key], copy)[path.at(-1)] = value;
  return copy;
}

/** Stands for JSON that `JSON.stringify` cannot write. */
const raw = (json) => `@raw:${Buffer.from(json).toString('hex')}`;

export const toJson = (value) =>
  JSON.stringify(value)?.replace(/"@raw:(\w+)"/g, (_whole, hex) => Buffer.from(hex, 'hex').toString());

export const ODD_TEXTS = [
  ...[
    '',
    ' ',
    ' padded ',
    '\n',
    '\0',
    'a\0b',
    '\ud83d',
    '\udc00x',
    '\ufeff',
    '\u202e',
    'İ'.repeat(100),
    'ß',
    '..',
    '/',
    'a/b',
  ],
  ...['***', '${user.name}', '${', '$&', '%', '%zz', '_', '\\', '?', ':id', "'; --", '"', '<b>', '=1+1', '{}'],
  ...['__proto__', 'constructor', 'toString', 'default', 'root', 'null', 'true', '0', '-1', '1e999', '0x10', 'NaN'],
  ...['0000-00-00', '2030-02-30', '9999-12-31', '+275760-09-13T00:00:00Z', '0001-01-01T00:00:00+14:00'],
  ...['http://', 'https://[', 'https://a b', 'https://name.invalid/v1', 'verdict://embedded', 'data:,'],
  ...[50, 100, 101, 120, 200, 255, 256, 2000].flatMap((length) => ['x'.repeat(length), '😀'.repeat(length)]),
  ...['9'.repeat(400), 'word '.repeat(20_000)],
];

const ODD_VALUES = [
  ...[undefined, null, true, false, 0, 1, -1, 0.5, 1e-320, 2 ** 31, 2 ** 53, 1e21, -1e300],
  ...[[], [[]], [null], [''], [1, 1], ['a', 'a'], [{}], {}, { '': '' }, { length: -1, toString: null }],
  ...[
    '1e999',
    '-0',
    '18446744073709551617',
    '{"a":1,"a":2}',
    '{"__proto__":{"a":1}}',
    '{"constructor":{"prototype":1}}',
  ].map(raw),
  raw(`${'['.repeat(55)}${']'.repeat(55)}`),
  Array.from({ length: 3000 }, (_, index) => `item ${index}`),
];

/** Spoils values, the same way for the same seed. `schemas` are the OpenAPI document's, and `names` exist on the server. */
export class Mutator {
  private readonly random;

  constructor(
    seed: number,
    private readonly schemas = {},
    private readonly names: unknown[] = [],
  ) {
    this.random = seeded(seed);
  }

  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  chance(share) {
    return this.random() < share;
  }

  /** The value with one to three changes, each at a field that it has or that its schema allows. */
  mutate(value, schema?) {
    let whole = { value };
    for (let changes = this.pick([1, 1, 1, 2, 3]); changes > 0; changes--) {
      const [path, field] = this.pick(this.placesIn(whole.value, schema, ['value']));
      const old = path.reduce((at, key) => at[key], whole);
      whole = replaced(whole, path, this.inPlaceOf(old, field));
    }
    return whole.value;
  }

  /** What a schema allows, at its edges as often as not. */
  allowedBy(given, depth = 0) {
    const schema = this.resolved(given);
    if (schema.oneOf) return this.allowedBy(this.pick(schema.oneOf), depth);
    if (schema.enum) return this.pick(schema.enum);
    const { minimum = 0, maximum = 1, maxLength = 20 } = schema;
    switch (schema.type) {
      case 'boolean':
        return this.chance(0.5);
      case 'integer':
      case 'number':
        return this.pick([
          minimum,
          maximum,
          Math.min(minimum + 1, maximum),
          schema.type === 'number' ? maximum / 3 : minimum,
        ]);
      case 'string':
        return this.pick([this.pick(this.names), this.pick(ODD_TEXTS), this.pick(['😀', 'İ', 'x']).repeat(maxLength)]);
      case 'array':
        return Array.from({ length: this.pick([0, 1, 2, 3]) }, () => this.allowedBy(schema.items, depth + 1));
      default: {
        const wanted = Object.entries(schema.properties ?? {}).filter(
          ([name]) => schema.required?.includes(name) || (depth < 3 && this.chance(0.3)),
        );
        return Object.fromEntries(wanted.map(([name, field]) => [name, this.allowedBy(field, depth + 1)]));
      }
    }
  }

  private inPlaceOf(old, schema) {
    if (schema && this.chance(0.45)) return this.allowedBy(schema);
    if (typeof old === 'string' && this.chance(0.7)) {
      return this.pick([this.pick(ODD_TEXTS), old + this.pick(ODD_TEXTS), old.toUpperCase(), this.pick(this.names)]);
    }
    if (Array.isArray(old) && this.chance(0.5)) return this.pick([[...old, ...old], old.slice(1), old.toReversed()]);
    if (isObject(old) && this.chance(0.5)) {
      const renamed = this.pick(Object.keys(old));
      const { [renamed]: moved, ...rest } = old;
      return { ...(this.chance(0.5) ? old : rest), [this.pick(ODD_TEXTS)]: moved };
    }
    return this.pick(this.chance(0.7) ? ODD_VALUES : ODD_TEXTS);
  }

  private placesIn(value, given, path) {
    const { properties = {}, items, additionalProperties } = this.resolved(given);
    const isContainer = isObject(value) || (Array.isArray(value) && value.length < 100);
    const keys = isContainer ? Object.keys({ ...(isObject(value) && properties), ...value }) : [];
    const schemaOf = (key) => (Object.hasOwn(properties, key) ? properties[key] : (items ?? additionalProperties));
    const inner = keys.filter((key) => key !== '__proto__');
    return [[path, given], ...inner.flatMap((key) => this.placesIn(value[key], schemaOf(key), [...path, key]))];
  }

  private resolved(schema) {
    if (schema?.$ref) return this.schemas[schema.$ref.split('/').at(-1)];
    return schema?.allOf ? this.resolved(schema.allOf[0]) : isObject(schema) ? schema : {};
  }
}

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
