import type Sqlite from 'better-sqlite3';
import type { Pool } from 'mysql2';
import type { Pool as PromisePool } from 'mysql2/promise';
import type { DataSource } from 'typeorm';

export type SqlValue = string | number;
export type PreparedRead = (sql: string, parameters: SqlValue[]) => unknown[] | Promise<unknown[]>;

/** Reads straight from TypeORM's driver, with each statement prepared once for a connection. */
export function preparedReadOn({ driver, options }: DataSource): PreparedRead {
  return options.type === 'mysql'
    ? onMysql((driver as unknown as { pool: Pool }).pool.promise())
    : onSqlite((driver as unknown as { databaseConnection: Sqlite.Database }).databaseConnection);
}

function onMysql(pool: PromisePool): PreparedRead {
  return async (sql, parameters) => (await pool.execute(sql, parameters))[0] as unknown[];
}

function onSqlite(connection: Sqlite.Database): PreparedRead {
  const statements: Map<string, Sqlite.Statement> = new Map();
  return (sql, parameters) => {
    if (!statements.has(sql)) statements.set(sql, connection.prepare(sql));
    return statements.get(sql)!.all(parameters);
  };
}
