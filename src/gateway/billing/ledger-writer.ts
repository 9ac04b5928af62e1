import { setImmediate } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import type { ApiError } from '../../platform/errors/api-error.js';
import {
  type LedgerChanges,
  type LedgerResult,
  LedgerStore,
  type Reservation,
  type Settlement,
} from './ledger-store.js';

/** Keeps a statement's parameters, and the time for which its locks are held, small. */
const MOST_IN_A_COMMIT: number = 256;
/** How long a commit may wait for the disk on SQLite. It survives the process meanwhile, and only a power cut undoes it. */
const SYNC_AFTER_MS: number = 100;

interface Batch extends LedgerChanges {
  readonly reservations: Reservation[];
  readonly settlements: Settlement[];
  readonly committed: Promise<LedgerResult>;
}

/** Commits together the reservations and the settlements that come while the commit before is being made. */
@Injectable()
export class LedgerWriter implements OnApplicationShutdown {
  private gathering: Batch | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private syncTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly store: LedgerStore,
  ) {}

  /** Says why it was refused. Otherwise it has been committed. */
  async reserve(reservation: Reservation): Promise<ApiError | undefined> {
    const { reservations, committed } = this.openBatch();
    reservations.push(reservation);
    return (await committed).refusals.get(reservation);
  }

  /** Does nothing if the reservation has been settled already. */
  async settle(settlement: Settlement): Promise<void> {
    const { settlements, committed } = this.openBatch();
    settlements.push(settlement);
    await committed;
  }

  /** Closing the database syncs it. */
  onApplicationShutdown(): void {
    clearTimeout(this.syncTimer);
  }

  private openBatch(): Batch {
    const open: Batch | undefined = this.gathering;
    if (open !== undefined && open.reservations.length + open.settlements.length < MOST_IN_A_COMMIT) return open;

    const committed: Promise<LedgerResult> = this.last.then(async () => {
      // Whatever this turn of the event loop reads from its sockets joins the batch.
      await setImmediate();
      if (this.gathering === batch) this.gathering = undefined;
      return this.commit(batch);
    });
    const batch: Batch = { reservations: [], settlements: [], committed };
    this.last = committed.catch(() => undefined);
    return (this.gathering = batch);
  }

  private async commit(changes: LedgerChanges): Promise<LedgerResult> {
    const committed: LedgerResult = await this.database.write(
      (transaction) => this.store.write(transaction, changes),
      'unsynced',
    );
    this.syncTimer ??= setTimeout(() => this.sync(), SYNC_AFTER_MS).unref();
    return committed;
  }

  private sync(): void {
    this.syncTimer = undefined;
    // A disk that fails is reported by the next write.
    this.database.synced().catch(() => undefined);
  }
}
