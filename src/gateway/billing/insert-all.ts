import type { Transaction } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';

/** Inserts rows of one length with one statement. `into` names the table and its columns. */
export async function insertAll(
  transaction: Transaction,
  into: string,
  rows: readonly (readonly unknown[])[],
  onConflict: string = '',
): Promise<void> {
  if (rows.length === 0) return;
  const marks: string = `(${marksFor(rows[0]!)})`;
  const values: string = marks + `, ${marks}`.repeat(rows.length - 1);
  await transaction.query(`INSERT INTO ${into} VALUES ${values} ${onConflict}`, rows.flat());
}
