import Sqlite from 'better-sqlite3';
import { DataSource } from 'typeorm';
import { dataSourceOptions, sqliteFile } from '../../../platform/database/data-source-options.js';
import { keyFileIn } from '../../../platform/secrets/secret-keys.js';
import { isDatabaseUrl } from '../../../platform/settings/setting-rules.js';
import { Settings } from '../../../platform/settings/settings.js';
import { ENTITIES } from '../../../server/entities.js';
import { usageError } from '../exit.js';
import { type OutputOptions, report, table } from '../output.js';
import { ask } from '../prompt.js';
import { copyToMysql, type RowsByTable } from './mysql-copy.js';
import {
  reportingFileErrors,
  readSqliteFile,
  refuseIfServed,
  requireKnownSchema,
  sqliteSettings,
} from './sqlite-file.js';
import { requireDatabase, withDatabase } from './with-database.js';

export async function copyDatabase(address: string | undefined, options: OutputOptions): Promise<void> {
  const settings: Settings = await sqliteSettings();
  requireDatabase(settings);
  const url: string = address ?? (await ask('The MySQL address', { isSecret: true })).trim();
  if (!url.startsWith('mysql://') || !isDatabaseUrl(url)) {
    throw usageError('The address must be mysql://user:password@host:port/database, with the password percent-encoded');
  }

  const rows: RowsByTable = await reportingFileErrors('Nothing was copied', () => copy(sqliteFile(settings), url));
  const key: string =
    settings.VERDICT_SECRET_KEY === undefined
      ? `VERDICT_SECRET_KEY set to the text in ${keyFileIn(settings.VERDICT_DATA_DIR)}`
      : 'the same VERDICT_SECRET_KEY';
  report(options, { rows }, () =>
    [
      table(Object.entries(rows).map(([name, count]) => [name, String(count)])),
      `\nMySQL holds as many rows of each table. Start the server with DATABASE_URL set to it, and ${key}`,
    ].join('\n'),
  );
}

async function copy(file: string, url: string): Promise<RowsByTable> {
  refuseIfServed(file, 'what it stores from now on would be left behind');
  readSqliteFile(file, requireKnownSchema);
  // Brings it up to date, so that both sides have the same tables.
  await withDatabase(() => Promise.resolve());

  const settings: Settings = Object.assign(new Settings(), { DATABASE_URL: url });
  const target: DataSource = await new DataSource(dataSourceOptions(settings, ENTITIES)).initialize();
  const source: Sqlite.Database = new Sqlite(file, { readonly: true });
  try {
    return await copyToMysql(source, target);
  } finally {
    source.close();
    await target.destroy();
  }
}
