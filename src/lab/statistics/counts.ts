export interface ValueCount {
  readonly value: string;
  readonly rows: number;
}

/** The commonest first. */
export function countValues(values: readonly string[]): ValueCount[] {
  const counts: Map<string, number> = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].map(([value, rows]) => ({ value, rows })).sort((one, other) => other.rows - one.rows);
}
