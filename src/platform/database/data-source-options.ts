import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { type DataSourceOptions, DefaultNamingStrategy } from 'typeorm';
import { ensureDataFolder } from '../secrets/secret-keys.js';
import { mysqlDatabaseName, type Settings, usesMysql } from '../settings/settings.js';
import { MIGRATIONS } from './migrations/index.js';
import type { MysqlWatch } from './mysql-watch.js';

export const SQLITE_FILE: string = 'verdict.sqlite';

export type EntityClass<Entity = object> = new () => Entity;

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string, customName: string | undefined): string {
    return customName ?? property.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  }
}

export function dataSourceOptions(
  settings: Settings,
  entities: readonly EntityClass[],
  watch?: MysqlWatch,
): DataSourceOptions {
  const shared: Pick<DataSourceOptions, 'entities' | 'migrations' | 'namingStrategy'> = {
    entities: [...entities],
    migrations: [...MIGRATIONS],
    namingStrategy: new SnakeCaseColumns(),
  };
  if (usesMysql(settings)) {
    return {
      ...shared,
      type: 'mysql',
      // mysql2 reads the address itself, so that its options, such as `ssl`, work in the query string.
      extra: { uri: settings.DATABASE_URL, stream: watch?.socketFor },
      database: mysqlDatabaseName(settings),
      charset: 'utf8mb4_bin',
      timezone: 'Z',
      bigNumberStrings: false,
      trace: false,
    };
  }
  if (settings.DATABASE_URL === undefined) ensureDataFolder(settings.VERDICT_DATA_DIR);
  return {
    ...shared,
    type: 'better-sqlite3',
    database: sqliteFile(settings),
    enableWAL: true,
    statementCacheSize: 500,
    prepareDatabase: (connection: Sqlite.Database): void => {
      // `SqliteDisk` syncs each commit, off the main thread.
      connection.pragma('synchronous = NORMAL');
      // Each checkpoint waits for the disk twice. At the default of 1,000 pages, that is every 15 events.
      connection.pragma('wal_autocheckpoint = 8000');
      // What a savepoint needs to be undone would otherwise go to a file.
      connection.pragma('temp_store = MEMORY');
      // SQLite's own knows only ASCII, so a search for `équipe` would miss `ÉQUIPE`, which MySQL finds.
      connection.function('lower', { deterministic: true }, (text: string | null) => text?.toLowerCase() ?? null);
    },
  };
}

export function sqliteFile({ DATABASE_URL, VERDICT_DATA_DIR }: Settings): string {
  if (DATABASE_URL !== undefined) return DATABASE_URL.replace(/^sqlite:(\/\/)?/, '');
  return join(VERDICT_DATA_DIR, SQLITE_FILE);
}
