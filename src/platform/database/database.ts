import { AsyncLocalStorage } from 'node:async_hooks';
import type { OnApplicationShutdown } from '@nestjs/common';
import { DataSource, type DataSourceOptions, type EntityManager, QueryFailedError, type QueryRunner } from 'typeorm';
import { isOutOfSpace } from '../errors/outage.js';
import type { Settings } from '../settings/settings.js';
import { StartupError } from '../settings/startup-error.js';
import { dataSourceOptions, type EntityClass, sqliteFile } from './data-source-options.js';
import { migrate } from './migrate.js';
import { MysqlWatch } from './mysql-watch.js';
import { underLock } from './named-lock.js';
import { type PreparedRead, preparedReadOn, type SqlValue } from './prepared-reads.js';
import { changeRows } from './rows.js';
import { SqliteDisk } from './sqlite-disk.js';
import { SqliteWriter } from './sqlite-writer.js';

export type { EntityClass };

/** `save` and `remove` are left out: they open transactions of their own, and hide a read before each write. */
export type Transaction = Omit<EntityManager, 'save' | 'remove' | 'transaction'>;
export type Reader = Omit<Transaction, 'insert' | 'update' | 'upsert' | 'delete' | 'increment' | 'decrement'>;

/**
 * A `grouped` write may share its commit, so `read` may not yet show it the one before. An `unsynced` one does too, and
 * on SQLite does not wait for the disk: it is for bookkeeping that would only be done again after a power cut.
 */
export type Commit = 'alone' | 'grouped' | 'unsynced';

const DEADLOCK_ATTEMPTS: number = 3;

/** How long a write that found no space keeps the server from being ready. */
const FULL_FOR_MS: number = 10_000;

/**
 * Reads go through `read` or `query`, and every write through `write`. SQLite reads on a second connection. On MySQL reads
 * have a pool of their own, so that writers waiting for a lock cannot starve the read that its holder is making.
 */
export class Database implements OnApplicationShutdown {
  private readonly sqlite: SqliteWriter | undefined;
  private readonly preparedRead: PreparedRead;
  private readonly commitListeners: WeakMap<Transaction, (() => void)[]> = new WeakMap();
  private readonly enclosing: AsyncLocalStorage<{ transaction?: Transaction }> = new AsyncLocalStorage();
  private enclosures: number = 0;
  private lastFullAt: number = -Infinity;

  private constructor(
    private readonly writer: DataSource,
    private readonly reader: DataSource,
    private readonly watch: MysqlWatch,
    private readonly disk: SqliteDisk | undefined,
  ) {
    this.sqlite = this.dialect === 'sqlite' ? new SqliteWriter(writer.manager) : undefined;
    this.preparedRead = preparedReadOn(reader);
  }

  /** Connects, and brings the schema up to date. */
  static async open(settings: Settings, entities: readonly EntityClass[]): Promise<Database> {
    const watch: MysqlWatch = new MysqlWatch();
    const options: DataSourceOptions = dataSourceOptions(settings, entities, watch);
    const writer: DataSource = await new DataSource(options).initialize().catch((error: NodeJS.ErrnoException) => {
      const setting: string = settings.DATABASE_URL === undefined ? 'VERDICT_DATA_DIR' : 'DATABASE_URL';
      throw new StartupError(`The database of ${setting} cannot be opened: ${error.message || error.code}`);
    });
    await migrate(writer);

    const readOptions: DataSourceOptions = options.type === 'better-sqlite3' ? { ...options, readonly: true } : options;
    const reader: DataSource = await new DataSource(readOptions).initialize();
    if (options.type === 'mysql') watch.start(settings.DATABASE_URL!);
    const disk: SqliteDisk | undefined = options.type === 'mysql' ? undefined : new SqliteDisk(sqliteFile(settings));
    return new Database(writer, reader, watch, disk);
  }

  get dialect(): 'sqlite' | 'mysql' {
    return this.writer.options.type === 'mysql' ? 'mysql' : 'sqlite';
  }

  /** When it was last out of reach, in milliseconds. Until then nobody could write that they were alive. */
  get lastOutageAt(): number {
    return this.watch.lastOutageAt;
  }

  get read(): Reader {
    return this.enclosing.getStore()?.transaction ?? this.reader.manager;
  }

  /** Plain SQL with `?` parameters. */
  query<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return this.read.query(sql, parameters);
  }

  /** Like `query`, for the reads that every request makes. The statement stays prepared, so `sql` must be a constant. */
  async lookUp<Row>(sql: string, parameters: SqlValue[]): Promise<Row[]> {
    if (this.enclosing.getStore()?.transaction !== undefined) return this.query(sql, parameters);
    return this.preparedRead(sql, parameters) as Row[] | Promise<Row[]>;
  }

  /**
   * Runs `work` in a transaction, and returns once that is on the disk. It must wait for nothing but the database, must
   * not call `write` again, and may be run anew after a deadlock.
   */
  async write<Result>(work: (transaction: Transaction) => Promise<Result>, commit: Commit = 'alone'): Promise<Result> {
    const enclosing: Transaction | undefined = this.enclosing.getStore()?.transaction;
    if (enclosing !== undefined) return work(enclosing);

    let listeners: (() => void)[] = [];
    const attempt = (transaction: Transaction): Promise<Result> => {
      this.commitListeners.set(transaction, (listeners = []));
      return work(transaction);
    };
    try {
      const result: Result = await (this.sqlite?.[commit === 'alone' ? 'alone' : 'grouped'](attempt) ??
        this.writeMysql(attempt, DEADLOCK_ATTEMPTS));
      if (commit !== 'unsynced') await this.synced();
      for (const listener of listeners) listener();
      return result;
    } catch (error: unknown) {
      if (isOutOfSpace(error)) this.lastFullAt = performance.now();
      throw error;
    }
  }

  /** One UPDATE or DELETE on its own, as an `unsynced` write. It says how many rows it matched. */
  async change(sql: string, parameters: unknown[]): Promise<number> {
    if (this.sqlite) return this.write((transaction) => changeRows(transaction, sql, parameters), 'unsynced');
    return (await this.writer.query<{ affectedRows: number }>(sql, parameters)).affectedRows;
  }

  /**
   * Runs several changes, one after another, as one. Each `write` in `work` joins the same transaction, and each read
   * sees what it has written. A write that fails is not undone alone, so `work` must then fail too.
   */
  async atomically<Result>(work: () => Promise<Result>): Promise<Result> {
    this.enclosures++;
    try {
      return await this.write((transaction) => {
        const store: { transaction?: Transaction } = { transaction };
        return this.enclosing.run(store, work).finally(() => delete store.transaction);
      });
    } finally {
      // An enabled AsyncLocalStorage slows every promise in the process.
      if (--this.enclosures === 0) this.enclosing.disable();
    }
  }

  /** Resolves once all that has been committed is on the disk. MySQL sees to that before it answers a commit. */
  async synced(): Promise<void> {
    await this.disk?.sync();
  }

  async isFull(): Promise<boolean> {
    return performance.now() - this.lastFullAt < FULL_FOR_MS || ((await this.disk?.isFull()) ?? false);
  }

  afterCommit(transaction: Transaction, listener: () => void): void {
    this.commitListeners.get(transaction)?.push(listener);
  }

  /** Runs `work` as `write` would, then rolls it back. */
  async rehearse<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const rollBack: Error = new Error('rehearsed');
    let result!: Result;
    await this.write(async (transaction) => {
      result = await work(transaction);
      throw rollBack;
    }).catch((error: unknown) => {
      if (error !== rollBack) throw error;
    });
    return result;
  }

  /** Runs a chore, unless another server is at it now. */
  async unlessRunningElsewhere(name: string, chore: () => Promise<unknown>): Promise<void> {
    const runner: QueryRunner = this.reader.createQueryRunner();
    await underLock(runner, { name, waitSeconds: 0 }, chore).finally(() => runner.release());
  }

  async onApplicationShutdown(): Promise<void> {
    await this.sqlite?.idle();
    await this.disk?.close();
    for (const source of [this.reader, this.writer]) {
      if (source.isInitialized) await source.destroy();
    }
    this.watch.stop();
  }

  private async writeMysql<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    attempts: number,
  ): Promise<Result> {
    try {
      // A check made under a row lock must see what the lock's last holder committed.
      return await this.writer.transaction('READ COMMITTED', work);
    } catch (error: unknown) {
      if (attempts > 1 && driverCode(error) === 'ER_LOCK_DEADLOCK') return this.writeMysql(work, attempts - 1);
      throw error;
    }
  }
}

export function isDuplicateKey(error: unknown): boolean {
  return ['ER_DUP_ENTRY', 'SQLITE_CONSTRAINT_UNIQUE', 'SQLITE_CONSTRAINT_PRIMARYKEY'].includes(driverCode(error) ?? '');
}

function driverCode(error: unknown): string | undefined {
  return error instanceof QueryFailedError ? (error.driverError as NodeJS.ErrnoException).code : undefined;
}
