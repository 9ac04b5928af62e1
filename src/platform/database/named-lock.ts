import type { QueryRunner } from 'typeorm';

/** MySQL's locks are named for the whole server, in at most 64 characters. */
const LOCK: string = "SHA2(CONCAT('verdict ', ?, ' ', DATABASE()), 256)";

/**
 * Runs `work` while no other server on the database does, and says whether its turn came in time. A lock ends with its
 * connection, so a server that dies leaves none behind. SQLite has one server, and needs none.
 */
export async function underLock(
  runner: QueryRunner,
  { name, waitSeconds }: { name: string; waitSeconds: number },
  work: () => Promise<unknown>,
): Promise<boolean> {
  if (runner.dataSource.options.type !== 'mysql') return work().then(() => true);
  const rows: { held: unknown }[] = await runner.manager.query(`SELECT GET_LOCK(${LOCK}, ?) AS held`, [
    name,
    waitSeconds,
  ]);
  if (Number(rows[0]?.held) !== 1) return false;
  try {
    await work();
    return true;
  } finally {
    await runner.query(`DO RELEASE_LOCK(${LOCK})`, [name]);
  }
}
