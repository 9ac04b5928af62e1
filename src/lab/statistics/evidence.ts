/**
 * How a row got into its dataset. `random` is an evaluation that was drawn with no regard to its answer. `chosen` is
 * any other evaluation: one that the model was unsure of, or that somebody noticed.
 */
export type RowOrigin = 'file' | 'random' | 'chosen';
export const ORIGINS: readonly RowOrigin[] = ['file', 'random', 'chosen'];

/** What decides whether a row is evidence about the traffic. */
export interface RowProvenance {
  readonly origin: RowOrigin;
  /** Shared by rows that repeat each other. Null where that cannot be told. */
  readonly fingerprint: number | null;
}

export interface LeftOut {
  readonly chosen: number;
  readonly repeats: number;
}

/** The rows on which a promise may rest, and the count of the others. */
export function evidenceIn<Row extends RowProvenance>(rows: readonly Row[]): { rows: Row[]; leftOut: LeftOut } {
  const unbiased: Row[] = rows.filter(({ origin }) => origin !== 'chosen');
  const evidence: Row[] = distinct(unbiased);
  return {
    rows: evidence,
    leftOut: { chosen: rows.length - unbiased.length, repeats: unbiased.length - evidence.length },
  };
}

/** Of rows that repeat each other, the first. */
export function distinct<Row extends RowProvenance>(rows: readonly Row[]): Row[] {
  const seen: Set<number | Row> = new Set();
  return rows.filter((row) => {
    const key: number | Row = row.fingerprint ?? row;
    return !seen.has(key) && seen.add(key);
  });
}

/** One sentence on the rows that were left out, or none if there are none. */
export function describeLeftOut({ chosen, repeats }: LeftOut): string[] {
  const parts: string[] = [
    ...(chosen > 0 ? [`${chosen} chosen by their answer`] : []),
    ...(repeats > 0 ? [`${repeats} repeated`] : []),
  ];
  return parts.length === 0 ? [] : [`Rows that do not count: ${parts.join(' and ')}.`];
}
