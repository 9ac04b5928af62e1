import type { Refusal } from '../../gateway/decisions/answer.js';
import type { ExplainedUnavailable } from '../../workbench/evaluations/unavailability.js';
import type { RowLabel } from '../datasets/row.js';
import type { Prediction } from '../statistics/prediction.js';

/** `example` is a row that the question holds as an example, which would flatter the model and is not asked. */
export type RowStatus = 'pending' | 'answered' | 'refused' | 'unavailable' | 'example';
export const ROW_STATUSES: readonly RowStatus[] = ['pending', 'answered', 'refused', 'unavailable', 'example'];

export type RowAnswer = Prediction | Refusal | ExplainedUnavailable;

/** What came of asking about one row. */
export interface RowReply {
  readonly result: RowAnswer;
  readonly answeredBy: string | null;
  readonly latencyMs: number | null;
  readonly costNanos: number | null;
}

/** A row's label as it is now, with what an experiment made of the row. */
export interface RowResult extends RowLabel, Omit<RowReply, 'result'> {
  readonly status: RowStatus;
  readonly result: RowAnswer | null;
}

/** With its answer still as JSON text. */
export type StoredResult = Omit<RowResult, 'result'> & { readonly result: string | null };

/** With no answer, the row is an example. */
export function statusOf(answer: RowAnswer | null): RowStatus {
  if (answer === null) return 'example';
  if (answer.type === 'refusal') return 'refused';
  return answer.type === 'unavailable' ? answer.type : 'answered';
}

export function parseResult(stored: StoredResult): RowResult {
  return { ...stored, result: stored.result === null ? null : (JSON.parse(stored.result) as RowAnswer) };
}
