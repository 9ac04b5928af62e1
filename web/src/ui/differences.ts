export interface Difference {
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
}

type Parts = Readonly<Record<string, unknown>>;

/** Objects are compared by member. Lists are compared by position only while none has gained or lost an item. */
function haveLikeParts(...values: unknown[]): boolean {
  const [first] = values;
  if (Array.isArray(first)) return values.every((value) => Array.isArray(value) && value.length === first.length);
  return values.every((value) => typeof value === 'object' && value !== null && !Array.isArray(value));
}

function keysOf(...values: unknown[]): string[] {
  return [...new Set(values.flatMap((value) => Object.keys(value as Parts)))];
}

function partOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Parts)[key] : undefined;
}

export function valueAt(value: unknown, path: Difference['path']): unknown {
  return path.reduce(partOf, value);
}

export function differences(before: unknown, after: unknown, path: Difference['path'] = []): Difference[] {
  if (before === after) return [];
  if (!haveLikeParts(before, after)) return [{ path, before, after }];
  return keysOf(before, after).flatMap((key) => differences(partOf(before, key), partOf(after, key), [...path, key]));
}

export function isSame(one: unknown, other: unknown): boolean {
  return differences(one, other).length === 0;
}

/** Two edits of `base` as one. Where both changed the same field, `mine` wins. */
export function merged<Values>(base: Values, mine: Values, theirs: Values): Values {
  if (isSame(base, mine)) return theirs;
  if (isSame(base, theirs) || !haveLikeParts(base, mine, theirs)) return mine;
  const parts: [string, unknown][] = keysOf(mine, theirs).map((key) => [
    key,
    merged(partOf(base, key), partOf(mine, key), partOf(theirs, key)),
  ]);
  if (Array.isArray(mine)) return parts.map(([, part]) => part) as Values;
  return Object.fromEntries(parts.filter(([, part]) => part !== undefined)) as Values;
}
