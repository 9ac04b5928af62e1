import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';
import { nothingSpent, spendingAt, SpendingEntity } from './budget.js';
import { insertAll } from './insert-all.js';

const COUNTERS: readonly (keyof SpendingEntity)[] = [
  'countedAt',
  'heldNanos',
  'dayCalls',
  'dayNanos',
  'weekCalls',
  'weekNanos',
  'monthCalls',
  'monthNanos',
];
const COLUMNS: readonly string[] = COUNTERS.map((name) => name.replace(/[A-Z]/, (first) => `_${first.toLowerCase()}`));
const SELECTED: string = COLUMNS.map((column, index) => `${column} AS ${COUNTERS[index]}`).join(', ');

/** Apps' spending, read and written once for all the calls of a commit. */
@Injectable()
export class SpendingStore {
  private readonly forUpdate: string;
  private readonly replaceOnConflict: string;

  constructor(private readonly database: Database) {
    const isMysql: boolean = database.dialect === 'mysql';
    const newValues: string = COLUMNS.map(
      (name) => `${name} = ${isMysql ? `VALUES(${name})` : `excluded.${name}`}`,
    ).join();
    this.forUpdate = isMysql ? 'FOR UPDATE' : '';
    this.replaceOnConflict = `${isMysql ? 'ON DUPLICATE KEY UPDATE' : 'ON CONFLICT DO UPDATE SET'} ${newValues}`;
  }

  async of(appId: number): Promise<SpendingEntity> {
    const stored: SpendingEntity | null = await this.database.read.findOneBy(SpendingEntity, { appId });
    return spendingAt(stored ?? nothingSpent(appId), Date.now());
  }

  /** By App, and without any that has been deleted. In one order on every replica. */
  async lock(transaction: Transaction, appIds: readonly number[]): Promise<Map<number, SpendingEntity>> {
    if (appIds.length === 0) return new Map();
    const rows: SpendingEntity[] = await transaction.query(
      `SELECT app_id AS appId, ${SELECTED} FROM app_spending
       WHERE app_id IN (${marksFor(appIds)}) ORDER BY app_id ${this.forUpdate}`,
      [...appIds],
    );
    const now: number = Date.now();
    return new Map(rows.map((row) => [row.appId, spendingAt(row, now)]));
  }

  write(transaction: Transaction, locked: Iterable<SpendingEntity>): Promise<void> {
    const rows: unknown[][] = Array.from(locked, (row) => [row.appId, ...COUNTERS.map((name) => row[name])]);
    return insertAll(transaction, `app_spending (app_id, ${COLUMNS.join()})`, rows, this.replaceOnConflict);
  }
}
