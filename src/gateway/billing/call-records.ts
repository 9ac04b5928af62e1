import type { Transaction } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import { bareRequestId } from '../../platform/http/request-id.js';
import type { CallOutcome } from '../apps/app-call.js';
import { CallTextEntity } from '../apps/call.entity.js';
import { insertAll } from './insert-all.js';
import type { Settlement } from './ledger-store.js';
import type { ReservedAppCall } from './ledger.entity.js';

const CALLS: string = `calls (namespace_id, app_id, request_id, created_at, user_id, decision_id, model_name, model_type,
  answered_by, error, latency_ms, cost_nanos, input_tokens, output_tokens, has_text, metadata, answers)`;

/** A row with longer answers gets a statement of its own, which keeps each far under MySQL's packet size. */
const LONG_ANSWERS: number = 16 * 1024;
const MAX_VERSION_LENGTH: number = 200;

/** Writes the records of Apps' calls in the commit that settles them, so a record and its charge never disagree. */
export async function recordCalls(transaction: Transaction, settlements: readonly Settlement[]): Promise<void> {
  const together: unknown[][] = [];
  for (const settlement of settlements) {
    const { reservation, call } = settlement;
    if (reservation.appCall === null || call === undefined) continue;
    const row: unknown[] = rowOf(settlement, reservation.appCall);
    if ((call.outcome?.answers?.length ?? 0) > LONG_ANSWERS) await insertAll(transaction, CALLS, [row]);
    else together.push(row);

    const state: string | undefined = call.outcome?.state;
    if (state === undefined) continue;
    const { namespaceId, appId, startedAt } = reservation.appCall;
    const requestId: string = bareRequestId(reservation.requestId);
    await insertRow(transaction, CallTextEntity, {
      namespaceId,
      appId,
      requestId,
      createdAt: new Date(startedAt),
      state,
    });
  }
  await insertAll(transaction, CALLS, together);
}

function rowOf({ reservation, costNanos, call }: Settlement, reserved: ReservedAppCall): unknown[] {
  const { answeredBy, error, latencyMs, state, answers }: CallOutcome = call?.outcome ?? {};
  return [
    reserved.namespaceId,
    reserved.appId,
    bareRequestId(reservation.requestId),
    reserved.startedAt,
    reserved.userId ?? null,
    reserved.decisionId ?? null,
    reservation.modelName,
    reserved.modelType,
    answeredBy?.slice(0, MAX_VERSION_LENGTH).toWellFormed() ?? null,
    error ?? null,
    latencyMs ?? null,
    reserved.isPriced ? costNanos : null,
    call?.usage?.input_tokens ?? null,
    call?.usage?.output_tokens ?? null,
    Number(state !== undefined),
    reserved.metadata ?? null,
    answers ?? null,
  ];
}
