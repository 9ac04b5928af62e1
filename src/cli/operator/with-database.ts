import 'reflect-metadata';
import { existsSync } from 'node:fs';
import { ConfigModule } from '@nestjs/config';
import { ENTITIES } from '../../entities.js';
import { sqliteFile } from '../../platform/database/data-source-options.js';
import { Database } from '../../platform/database/database.js';
import { loadSettings, type Settings, usesMysql } from '../../platform/settings/settings.js';
import { usageError } from '../exit.js';

/** Opens the database that `verdict serve` would, with no server and no workers. Servers may be running on it. */
export async function withDatabase<Result>(
  work: (database: Database, settings: Settings) => Promise<Result>,
): Promise<Result> {
  await ConfigModule.forRoot();
  const settings: Settings = loadSettings(process.env);
  // Run in the wrong folder, this would otherwise succeed on a new, empty database.
  if (!usesMysql(settings) && !existsSync(sqliteFile(settings))) {
    throw usageError(
      `There is no database at ${sqliteFile(settings)}. Set VERDICT_DATA_DIR or DATABASE_URL as the server has it`,
    );
  }
  const database: Database = await Database.open(settings, ENTITIES);
  try {
    return await work(database, settings);
  } finally {
    await database.onApplicationShutdown();
  }
}
