import Sqlite from 'better-sqlite3';

/** Copies SQLite's write-ahead log into its database. It makes no reader and no writer wait. */
export function copyLog({ file }: { file: string }): void {
  const connection: Sqlite.Database = new Sqlite(file, { fileMustExist: true });
  try {
    connection.pragma('wal_checkpoint(PASSIVE)');
  } finally {
    connection.close();
  }
}
