import { marksFor } from '../../platform/database/rows.js';

/** The `?` of an `INSERT … VALUES` of several rows, which are all of one length. */
export function rowMarksFor(rows: readonly (readonly unknown[])[]): string {
  const row: string = `(${marksFor(rows[0]!)})`;
  return row + `, ${row}`.repeat(rows.length - 1);
}
