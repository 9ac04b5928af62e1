import { existsSync } from 'node:fs';
import { sqliteFile } from '../../../platform/database/data-source-options.js';
import { Database } from '../../../platform/database/database.js';
import { type Settings, usesMysql } from '../../../platform/settings/settings.js';
import { readSettings } from '../../../platform/settings/settings.module.js';
import { ENTITIES } from '../../../server/entities.js';
import { usageError } from '../exit.js';

/** Run in the wrong folder, a command would otherwise succeed on a new, empty database. */
export function requireDatabase(settings: Settings): void {
  if (usesMysql(settings) || existsSync(sqliteFile(settings))) return;
  throw usageError(
    `There is no database at ${sqliteFile(settings)}. Set VERDICT_DATA_DIR or DATABASE_URL as the server has it`,
  );
}

/** Opens the database that `verdict serve` would, with no server and no workers. Servers may be running on it. */
export async function withDatabase<Result>(
  work: (database: Database, settings: Settings) => Promise<Result>,
): Promise<Result> {
  const settings: Settings = await readSettings();
  requireDatabase(settings);
  const database: Database = await Database.open(settings, ENTITIES);
  try {
    return await work(database, settings);
  } finally {
    await database.onApplicationShutdown();
  }
}
