import type Sqlite from 'better-sqlite3';
import type { DataSource, EntityManager } from 'typeorm';
import { PUBLIC_NAMESPACE_ID } from '../../../identity/teams/namespace.entity.js';
import { migrate } from '../../../platform/database/migrate.js';
import { CommandError, EXIT } from '../exit.js';

/** A statement ends at either, which keeps it far under MySQL's `max_allowed_packet` and bounds this process's memory. */
const BATCH_ROWS: number = 1000;
const BATCH_CHARACTERS: number = 1_000_000;

export type RowsByTable = Record<string, number>;

/** Copies one snapshot in one transaction: MySQL ends up with every row, or with none. */
export async function copyToMysql(source: Sqlite.Database, target: DataSource): Promise<RowsByTable> {
  source.exec('BEGIN');
  const tables: string[] = source
    .prepare<[], string>(
      "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name",
    )
    .pluck()
    .all()
    .filter((name) => name !== 'migrations');
  await requireEmpty(target, tables);
  await migrate(target);
  await continueIds(source, target, tables);

  return target.transaction(async (transaction) => {
    // SQLite has enforced the same keys, and without the checks the tables need no order.
    await transaction.query('SET foreign_key_checks = 0');
    await transaction.query('DELETE FROM namespaces');
    const counts: RowsByTable = {};
    for (const table of tables) counts[table] = await copyTable(source, transaction, table);
    return counts;
  });
}

/** What a copy that failed leaves behind, which is Verdict's tables as a migration makes them, counts as empty. */
async function requireEmpty(target: DataSource, tables: readonly string[]): Promise<void> {
  const found: string[] = (await target.query<Record<string, string>[]>('SHOW TABLES')).flatMap((row) =>
    Object.values(row),
  );
  for (const table of found.filter((name) => name !== 'migrations')) {
    const except: string = table === 'namespaces' ? `WHERE id <> ${PUBLIC_NAMESPACE_ID}` : '';
    const isOurs: boolean = tables.includes(table) && found.includes('migrations');
    if (isOurs && (await target.query<object[]>(`SELECT 1 FROM ${table} ${except} LIMIT 1`)).length === 0) continue;
    throw new CommandError(
      EXIT.failed,
      `The MySQL database must be empty, and has the table ${table}. Nothing was copied`,
    );
  }
}

/** Tokens and history name rows by id, so the id of a deleted row must not be given out again. */
async function continueIds(source: Sqlite.Database, target: DataSource, tables: readonly string[]): Promise<void> {
  const lastIds: [string, number][] = source
    .prepare<[], [string, number]>('SELECT name, seq FROM sqlite_sequence')
    .raw()
    .all();
  for (const [table, lastId] of lastIds) {
    if (tables.includes(table)) await target.query(`ALTER TABLE ${table} AUTO_INCREMENT = ${lastId + 1}`);
  }
}

async function copyTable(source: Sqlite.Database, transaction: EntityManager, table: string): Promise<number> {
  const rows: Sqlite.Statement<[], unknown[]> = source.prepare<[], unknown[]>(`SELECT * FROM ${table}`).raw();
  const columns: string[] = rows.columns().map(({ name }) => name);
  for (const batch of batchesOf(rows.iterate())) {
    await transaction.query('INSERT INTO ?? (??) VALUES ?', [table, columns, batch]);
  }

  const count: string = `SELECT COUNT(*) AS count FROM ${table}`;
  const expected: number = source.prepare<[], number>(count).pluck().get()!;
  const copied: number = Number((await transaction.query<{ count: number }[]>(count))[0]!.count);
  if (copied === expected) return copied;
  throw new CommandError(EXIT.failed, `${table} has ${expected} rows, and MySQL got ${copied}. Nothing was copied`);
}

function* batchesOf(rows: Iterable<unknown[]>): Generator<unknown[][]> {
  let batch: unknown[][] = [];
  let characters: number = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of row) characters += typeof value === 'string' ? value.length : 0;
    if (batch.length < BATCH_ROWS && characters < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
