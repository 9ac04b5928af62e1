import { existsSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { MIGRATIONS } from '../../../platform/database/migrations/index.js';
import { type Settings, usesMysql } from '../../../platform/settings/settings.js';
import { readSettings } from '../../../platform/settings/settings.module.js';
import { CommandError, EXIT, usageError } from '../exit.js';

export async function sqliteSettings(): Promise<Settings> {
  const settings: Settings = await readSettings();
  if (usesMysql(settings)) throw usageError('This works on a SQLite database, and DATABASE_URL names a MySQL one');
  return settings;
}

/** Reads a database as it is. Nothing is migrated, so a backup made before an upgrade suits the old release. */
export function readSqliteFile<Result>(file: string, work: (database: Sqlite.Database) => Result): Result {
  const database: Sqlite.Database = new Sqlite(file, { readonly: true, fileMustExist: true });
  try {
    return work(database);
  } finally {
    database.close();
  }
}

export function refuseIfServed(file: string, why: string): void {
  if (!isInUse(file)) return;
  throw new CommandError(EXIT.failed, `A server has ${file} open. Stop it first: ${why}. Nothing was changed`);
}

/** A server holds a shared lock on its file even while idle, and the system frees any lock whose process dies. */
export function isInUse(file: string): boolean {
  if (!existsSync(file)) return false;
  const database: Sqlite.Database = new Sqlite(file, { timeout: 0 });
  try {
    database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT');
    return false;
  } catch (error: unknown) {
    // Any other failure is a damaged file, which a restore must be able to replace.
    return (error as NodeJS.ErrnoException).code?.startsWith('SQLITE_BUSY') ?? false;
  } finally {
    database.close();
  }
}

export function requireIntact(database: Sqlite.Database): void {
  const finding: unknown = database.pragma('integrity_check(1)', { simple: true });
  if (finding !== 'ok') throw new CommandError(EXIT.failed, `The database is damaged: ${String(finding)}`);
}

export function requireKnownSchema(database: Sqlite.Database): void {
  const applied: unknown[] = database.prepare('SELECT name FROM migrations').pluck().all();
  if (applied.every((name) => MIGRATIONS.some((known) => known.name === name))) return;
  throw new CommandError(EXIT.failed, `${database.name} was written by a later release of Verdict than this one`);
}

/** Reports a full disk, a missing permission or a damaged file as a plain message, with no stack. */
export async function reportingFileErrors<Result>(
  failure: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error: unknown) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === undefined ? error : new CommandError(EXIT.failed, `${failure}: ${message || code}`);
  }
}
