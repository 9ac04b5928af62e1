import { type DataSource, MigrationExecutor, type QueryRunner } from 'typeorm';
import { StartupError } from '../settings/startup-error.js';

/** MySQL's locks are named for the whole server, in at most 64 characters. */
const LOCK: string = "SHA2(CONCAT('verdict migrations ', DATABASE()), 256)";
const LOCK_WAIT_SECONDS: number = 3600;

/** Applies the pending migrations. Servers that start together on one MySQL database take turns. */
export async function migrate(source: DataSource): Promise<void> {
  const runner: QueryRunner = source.createQueryRunner();
  const executor: MigrationExecutor = new MigrationExecutor(source, runner);
  executor.transaction = 'each';
  const apply = (): Promise<unknown> => executor.executePendingMigrations();
  try {
    await (source.options.type === 'mysql' ? underLock(runner, apply) : apply());
  } finally {
    await runner.release();
  }
}

async function underLock(runner: QueryRunner, work: () => Promise<unknown>): Promise<void> {
  const rows: { held: unknown }[] = await runner.manager.query(
    `SELECT GET_LOCK(${LOCK}, ${LOCK_WAIT_SECONDS}) AS held`,
  );
  if (Number(rows[0]?.held) !== 1) {
    throw new StartupError('Another server has been migrating the database of DATABASE_URL for an hour');
  }
  try {
    await work();
  } finally {
    await runner.query(`DO RELEASE_LOCK(${LOCK})`);
  }
}
