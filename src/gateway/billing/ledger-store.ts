import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';
import type { ApiError } from '../../platform/errors/api-error.js';
import type { CallOutcome } from '../apps/app-call.js';
import { LockedAccounts } from './accounts.js';
import { recordCalls } from './call-records.js';
import { insertAll } from './insert-all.js';
import type { EntryKind, ReservationEntity } from './ledger.entity.js';
import { SpendingStore } from './spending-store.js';
import { UsageTotalsService, type UsedModel } from './usage-totals.service.js';

export type Reservation = Readonly<ReservationEntity>;

export interface Settlement {
  readonly reservation: Reservation;
  readonly costNanos: number;
  readonly isEstimated: boolean;
  /** Left out for a call that was never made, which is not counted. */
  readonly call?: Pick<UsedModel, 'usage' | 'failed'> & { readonly outcome?: CallOutcome };
}

export interface LedgerChanges {
  readonly reservations: readonly Reservation[];
  readonly settlements: readonly Settlement[];
}

export interface LedgerResult {
  /** Those that their balance or their App's budget did not cover. */
  readonly refusals: ReadonlyMap<Reservation, ApiError>;
}

const RESERVATIONS: string = `reservations (id, namespace_id, user_id, catalog_id, model_name, request_id, held_nanos,
  estimate_nanos, expires_at, is_charged, app_call)`;
const LEDGER: string = `ledger (namespace_id, kind, amount_nanos, user_id, catalog_id, model_name, request_id,
  input_tokens, output_tokens, created_at)`;

/** Moves the money of any number of calls with one statement for each table. Every priced call pays for these. */
@Injectable()
export class LedgerStore {
  private readonly forUpdate: string;

  constructor(
    database: Database,
    private readonly spending: SpendingStore,
    private readonly totals: UsageTotalsService,
  ) {
    this.forUpdate = database.dialect === 'mysql' ? 'FOR UPDATE' : '';
  }

  async write(transaction: Transaction, { reservations, settlements }: LedgerChanges): Promise<LedgerResult> {
    const all: Reservation[] = [...reservations, ...settlements.map(({ reservation }) => reservation)];
    const before: ReadonlyMap<number, number> = await this.lockBalances(transaction, all);
    const appIds: number[] = [...new Set(all.flatMap(({ appCall }) => appCall?.appId ?? []))];
    const accounts: LockedAccounts = new LockedAccounts(new Map(before), await this.spending.lock(transaction, appIds));
    const due: Settlement[] = await this.takeReservations(transaction, settlements);

    // Settlements go first, since they give money back.
    for (const settlement of due) accounts.settle(settlement);
    const refusals: Map<Reservation, ApiError> = new Map();
    for (const reservation of reservations) {
      const refusal: ApiError | undefined = accounts.reserve(reservation);
      if (refusal !== undefined) refusals.set(reservation, refusal);
    }

    await setBalances(
      transaction,
      [...accounts.balances].filter(([id, nanos]) => nanos !== before.get(id)),
    );
    await this.spending.write(transaction, accounts.spending.values());
    const granted: Reservation[] = reservations.filter((reservation) => !refusals.has(reservation));
    await insertAll(transaction, RESERVATIONS, granted.map(reservationRow));
    const now: string = sqlTime(new Date());
    const charged: Settlement[] = due.filter(({ reservation, costNanos }) => reservation.isCharged && costNanos > 0);
    await insertAll(
      transaction,
      LEDGER,
      charged.map((each) => ledgerRow(each, now)),
    );
    await this.totals.recordIn(transaction, due.flatMap(usedBy));
    await recordCalls(transaction, [...due, ...Array.from(refusals, refusedCall)]);
    return { refusals };
  }

  /** In one order on every replica, so that two never hold a balance that the other waits for. */
  private async lockBalances(transaction: Transaction, of: readonly Reservation[]): Promise<Map<number, number>> {
    const ids: number[] = [...new Set(of.filter(({ isCharged }) => isCharged).map(({ namespaceId }) => namespaceId))];
    if (ids.length === 0) return new Map();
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

function reservationRow(reservation: Reservation): unknown[] {
  const { id, namespaceId, userId, catalogId, modelName, requestId, heldNanos, estimateNanos } = reservation;
  const { expiresAt, isCharged, appCall } = reservation;
  const how: unknown[] = [sqlTime(expiresAt), Number(isCharged), appCall && JSON.stringify(appCall)];
  return [id, namespaceId, userId, catalogId, modelName, requestId, heldNanos, estimateNanos, ...how];
}

function ledgerRow({ reservation, costNanos, isEstimated, call }: Settlement, createdAt: string): unknown[] {
  const { namespaceId, userId, catalogId, modelName, requestId } = reservation;
  const { input_tokens: input = null, output_tokens: output = null } = call?.usage ?? {};
  const kind: EntryKind = isEstimated ? 'estimated_charge' : 'charge';
  return [namespaceId, kind, -costNanos, userId, catalogId, modelName, requestId, input, output, createdAt];
}

function usedBy({ reservation, costNanos, call }: Settlement): UsedModel[] {
  if (call === undefined) return [];
  const { namespaceId, userId, catalogId, modelName, isCharged, appCall } = reservation;
  const { usage, failed } = call;
  return [{ namespaceId, userId, catalogId, modelName, app: appCall?.appName, usage, failed, costNanos, isCharged }];
}

/** It has a record, which tells an App's owner why it stopped, and counts in no total. */
function refusedCall([reservation, { code }]: [Reservation, ApiError]): Settlement {
  return { reservation, costNanos: 0, isEstimated: false, call: { failed: true, outcome: { error: code } } };
}

/** As TypeORM stores a time, on both databases. */
function sqlTime(time: Date): string {
  return time.toISOString().slice(0, -1).replace('T', ' ');
}
