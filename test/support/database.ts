import { randomBytes } from 'node:crypto';
import { createConnection } from 'mysql2/promise';

/** With VERDICT_TEST_MYSQL_URL (a server, with no database name), every test runs on MySQL instead of SQLite. */
const mysqlServer = process.env.VERDICT_TEST_MYSQL_URL;

export const onMysql = Boolean(mysqlServer);

/** The settings for an empty database of its own, and a way to drop it. */
export async function freshDatabase() {
  if (!mysqlServer) return { env: {}, drop: async () => {} };

  const name = `verdict_test_${randomBytes(6).toString('hex')}`;
  // The worst default there is, to show that no column relies on the server's.
  await run(`CREATE DATABASE ${name} CHARACTER SET latin1`);
  return { env: { DATABASE_URL: `${mysqlServer}/${name}` }, drop: () => run(`DROP DATABASE ${name}`) };
}

async function run(sql) {
  const connection = await createConnection(mysqlServer);
  await connection.query(sql);
  await connection.end();
}
