import { type DataSource, MigrationExecutor, type QueryRunner } from 'typeorm';
import { StartupError } from '../settings/startup-error.js';
import { underLock } from './named-lock.js';

/** Applies the pending migrations. Servers that start together on one MySQL database take turns. */
export async function migrate(source: DataSource): Promise<void> {
  const runner: QueryRunner = source.createQueryRunner();
  const executor: MigrationExecutor = new MigrationExecutor(source, runner);
  executor.transaction = 'each';
  const apply = (): Promise<unknown> => executor.executePendingMigrations();
  try {
    if (!(await underLock(runner, { name: 'migrations', waitSeconds: 3600 }, apply))) {
      throw new StartupError('Another server has been migrating the database of DATABASE_URL for an hour');
    }
  } finally {
    await runner.release();
  }
}
