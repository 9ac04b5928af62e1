import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';
import type { EntryKind, ReservationEntity } from './ledger.entity.js';
import { rowMarksFor } from './row-marks.js';
import { type UsedModel, UsageTotalsService } from './usage-totals.service.js';

export type Reservation = Readonly<ReservationEntity>;

export interface Settlement {
  readonly reservation: Reservation;
  readonly chargedNanos: number;
  readonly isEstimated: boolean;
  /** Left out for a call that was never made, which is not counted. */
  readonly call?: Pick<UsedModel, 'usage' | 'failed'>;
}

export interface LedgerChanges {
  readonly reservations: readonly Reservation[];
  readonly settlements: readonly Settlement[];
}

export interface LedgerResult {
  /** Those that their balance did not cover. */
  readonly refused: ReadonlySet<Reservation>;
}

const RESERVATION_COLUMNS: string =
  'id, namespace_id, user_id, catalog_id, model_name, request_id, held_nanos, estimate_nanos, expires_at';
const LEDGER_COLUMNS: string =
  'namespace_id, kind, amount_nanos, user_id, catalog_id, model_name, request_id, input_tokens, output_tokens, created_at';

/** Moves the money of any number of calls with one statement for each table. Every priced call pays for these. */
@Injectable()
export class LedgerStore {
  private readonly forUpdate: string;

  constructor(
    database: Database,
    private readonly totals: UsageTotalsService,
  ) {
    this.forUpdate = database.dialect === 'mysql' ? 'FOR UPDATE' : '';
  }

  async write(transaction: Transaction, { reservations, settlements }: LedgerChanges): Promise<LedgerResult> {
    const before: ReadonlyMap<number, number> = await this.lockBalances(transaction, [
      ...reservations,
      ...settlements.map(({ reservation }) => reservation),
    ]);
    const due: Settlement[] = await this.takeReservations(transaction, settlements);

    // Settlements go first, since they give money back.
    const available: Map<number, number> = new Map(before);
    for (const { reservation, chargedNanos } of due) {
      const { namespaceId, heldNanos } = reservation;
      available.set(namespaceId, available.get(namespaceId)! + heldNanos - chargedNanos);
    }
    const refused: Set<Reservation> = new Set();
    for (const reservation of reservations) {
      const left: number = (available.get(reservation.namespaceId) ?? -Infinity) - reservation.heldNanos;
      if (left >= 0) available.set(reservation.namespaceId, left);
      else refused.add(reservation);
    }

    await setBalances(
      transaction,
      [...available].filter(([id, nanos]) => nanos !== before.get(id)),
    );
    const granted: Reservation[] = reservations.filter((reservation) => !refused.has(reservation));
    await insert(transaction, `reservations (${RESERVATION_COLUMNS})`, granted.map(reservationRow));
    const now: string = sqlTime(new Date());
    const charged: Settlement[] = due.filter(({ chargedNanos }) => chargedNanos > 0);
    await insert(
      transaction,
      `ledger (${LEDGER_COLUMNS})`,
      charged.map((each) => ledgerRow(each, now)),
    );
    await this.totals.recordIn(transaction, due.flatMap(usedBy));
    return { refused };
  }

  /** In one order on every replica, so that two never hold a balance that the other waits for. */
  private async lockBalances(transaction: Transaction, of: readonly Reservation[]): Promise<Map<number, number>> {
    const ids: number[] = [...new Set(of.map(({ namespaceId }) => namespaceId))];
    const rows: { id: number; nanos: number }[] = await transaction.query(
      `SELECT namespace_id AS id, available_nanos AS nanos FROM balances
       WHERE namespace_id IN (${marksFor(ids)}) ORDER BY namespace_id ${this.forUpdate}`,
      ids,
    );
    return new Map(rows.map(({ id, nanos }) => [id, nanos]));
  }

  /** Whoever deletes a reservation settles it, so it is charged once. */
  private async takeReservations(transaction: Transaction, settlements: readonly Settlement[]): Promise<Settlement[]> {
    if (settlements.length === 0) return [];
    const ids: number[] = settlements.map(({ reservation }) => reservation.id);
    const wanted: string = `FROM reservations WHERE id IN (${marksFor(ids)})`;
    const rows: { id: number }[] = await transaction.query(`SELECT id ${wanted} ${this.forUpdate}`, ids);
    await transaction.query(`DELETE ${wanted}`, ids);
    const open: Set<number> = new Set(rows.map(({ id }) => id));
    return settlements.filter(({ reservation }) => open.delete(reservation.id));
  }
}

async function setBalances(transaction: Transaction, balances: readonly [id: number, nanos: number][]): Promise<void> {
  if (balances.length === 0) return;
  await transaction.query(
    `UPDATE balances SET available_nanos = CASE namespace_id ${'WHEN ? THEN ? '.repeat(balances.length)} END
     WHERE namespace_id IN (${marksFor(balances)})`,
    [...balances.flat(), ...balances.map(([id]) => id)],
  );
}

async function insert(transaction: Transaction, into: string, rows: readonly unknown[][]): Promise<void> {
  if (rows.length > 0) await transaction.query(`INSERT INTO ${into} VALUES ${rowMarksFor(rows)}`, rows.flat());
}

function reservationRow(reservation: Reservation): unknown[] {
  const { id, namespaceId, userId, catalogId, modelName, requestId, heldNanos, estimateNanos, expiresAt } = reservation;
  return [id, namespaceId, userId, catalogId, modelName, requestId, heldNanos, estimateNanos, sqlTime(expiresAt)];
}

function ledgerRow({ reservation, chargedNanos, isEstimated, call }: Settlement, createdAt: string): unknown[] {
  const { namespaceId, userId, catalogId, modelName, requestId } = reservation;
  const { input_tokens: input = null, output_tokens: output = null } = call?.usage ?? {};
  const kind: EntryKind = isEstimated ? 'estimated_charge' : 'charge';
  return [namespaceId, kind, -chargedNanos, userId, catalogId, modelName, requestId, input, output, createdAt];
}

function usedBy({ reservation, chargedNanos, call }: Settlement): UsedModel[] {
  const { namespaceId, userId, catalogId, modelName } = reservation;
  return call
    ? [{ namespaceId, userId, catalogId, modelName, usage: call.usage, failed: call.failed, chargedNanos }]
    : [];
}

/** As TypeORM stores a time, on both databases. */
function sqlTime(time: Date): string {
  return time.toISOString().slice(0, -1).replace('T', ' ');
}
