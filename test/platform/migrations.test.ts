import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DataSource } from 'typeorm';
import { ENTITIES } from '../../src/server/entities.js';
import { dataSourceOptions } from '../../src/platform/database/data-source-options.js';
import { Database } from '../../src/platform/database/database.js';
import { MIGRATIONS } from '../../src/platform/database/migrations/index.js';
import { loadSettings } from '../../src/platform/settings/settings.js';
import { freshDatabase, onMysql } from '../support/database.js';
import { SECRET_KEY } from '../support/verdict.js';

/** Tables that only plain SQL touches. */
const WITHOUT_ENTITY = {
  job_lanes: ['lane key'],
};

async function emptyDatabase() {
  const [{ env, drop }, folder] = [await freshDatabase(), await mkdtemp(join(tmpdir(), 'verdict-migrations-'))];
  onTestFinished(() => Promise.all([drop(), rm(folder, { recursive: true })]));
  return loadSettings({ ...env, VERDICT_DATA_DIR: folder, VERDICT_SECRET_KEY: SECRET_KEY });
}

async function connect() {
  const source = await new DataSource(dataSourceOptions(await emptyDatabase(), ENTITIES)).initialize();
  onTestFinished(() => source.destroy());
  return source;
}

const outline = (columns) =>
  columns
    .map(({ name, isNullable, isPrimary }) => `${name}${isPrimary ? ' key' : ''}${isNullable ? ' null' : ''}`)
    .toSorted();

async function schemaOf(source) {
  const rows = await source.query(
    onMysql ? 'SHOW TABLES' : "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
  );
  const names = rows.flatMap(Object.values).filter((name) => name !== 'migrations');
  const runner = source.createQueryRunner();
  const tables = names.length === 0 ? [] : await runner.getTables(names);
  await runner.release();
  return Object.fromEntries(tables.map(({ name, columns }) => [name, outline(columns)]));
}

it('builds the tables and columns that the entities declare, goes down to nothing, and up again', async () => {
  const source = await connect();
  const declared = Object.fromEntries(
    source.entityMetadatas.map(({ tableName, columns }) => [
      tableName,
      outline(columns.map(({ databaseName: name, isNullable, isPrimary }) => ({ name, isNullable, isPrimary }))),
    ]),
  );
  Object.assign(declared, WITHOUT_ENTITY);
  expect(source.options.synchronize).toBeFalsy();

  expect(await source.runMigrations({ transaction: 'each' })).toHaveLength(MIGRATIONS.length);
  expect(await schemaOf(source)).toEqual(declared);

  for (const _migration of MIGRATIONS) await source.undoLastMigration({ transaction: 'each' });
  expect(await schemaOf(source)).toEqual({});

  await source.runMigrations({ transaction: 'each' });
  expect(await schemaOf(source)).toEqual(declared);
});

it.runIf(onMysql)('runs each migration once when servers start together', async () => {
  const settings = await emptyDatabase();
  const databases = await Promise.all([1, 2, 3].map(() => Database.open(settings, ENTITIES)));
  onTestFinished(() => Promise.all(databases.map((database) => database.onApplicationShutdown())));
  expect(await databases[0].query('SELECT name FROM migrations')).toHaveLength(MIGRATIONS.length);
});
