import { setImmediate } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import type { EntityManager } from 'typeorm';

type Write<Result> = (transaction: EntityManager) => Promise<Result>;

interface WriteGroup {
  readonly works: Write<unknown>[];
  readonly outcomes: Promise<PromiseSettledResult<unknown>[]>;
}

/** TypeORM gives SQLite one connection, on which concurrent transactions would mix. Here they take turns. */
export class SqliteWriter {
  private readonly turns: Mutex = new Mutex();
  private gathering: WriteGroup | undefined;

  constructor(private readonly connection: EntityManager) {}

  alone<Result>(work: Write<Result>): Promise<Result> {
    return this.turns.runExclusive(() => this.transact(work));
  }

  /** Writes that come together share one commit, and so write each page once. One that fails is undone alone. */
  async grouped<Result>(work: Write<Result>): Promise<Result> {
    const { works, outcomes } = (this.gathering ??= this.gather());
    const place: number = works.push(work) - 1;
    const outcome: PromiseSettledResult<unknown> = (await outcomes)[place]!;
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value as Result;
  }

  idle(): Promise<void> {
    return this.turns.waitForUnlock();
  }

  private gather(): WriteGroup {
    const works: Write<unknown>[] = [];
    const outcomes: WriteGroup['outcomes'] = this.turns.runExclusive(async () => {
      // Whatever this turn of the event loop reads from its sockets joins the group.
      await setImmediate();
      this.gathering = undefined;
      return this.transact(async () => {
        const settled: PromiseSettledResult<unknown>[] = [];
        for (const work of works) settled.push(await this.attempt(work));
        return settled;
      });
    });
    return { works, outcomes };
  }

  private async attempt(work: Write<unknown>): Promise<PromiseSettledResult<unknown>> {
    await this.connection.query('SAVEPOINT work');
    const [outcome] = await Promise.allSettled([work(this.connection)]);
    if (outcome.status === 'rejected') {
      // After some failures, such as a full disk, SQLite has rolled everything back. The whole group fails with that cause.
      await this.connection.query('ROLLBACK TO work').catch(() => Promise.reject(outcome.reason));
    }
    await this.connection.query('RELEASE work');
    return outcome;
  }

  private async transact<Result>(work: Write<Result>): Promise<Result> {
    // IMMEDIATE waits for another process's lock now. A deferred transaction would fail on meeting it later.
    await this.connection.query('BEGIN IMMEDIATE');
    try {
      const result: Result = await work(this.connection);
      await this.connection.query('COMMIT');
      return result;
    } catch (error: unknown) {
      // After some failures, such as a full disk, SQLite has rolled back already.
      await this.connection.query('ROLLBACK').catch(() => undefined);
      throw error;
    }
  }
}
