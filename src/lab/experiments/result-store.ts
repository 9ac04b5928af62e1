import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import type { DatasetRowEntity } from '../datasets/dataset.js';
import { insertMany, mapPages, PAGE_ROWS, pagesOf } from '../pages.js';
import { sum } from '../statistics/sums.js';
import { type ExperimentEntity, type Reply, type RowResult, type RowStatus, statusOf } from './experiment.entity.js';

export type Row = Omit<DatasetRowEntity, 'datasetId'>;

/** A row's label as it is now, with what the experiment made of it. */
export interface Outcome extends Omit<Reply, 'result'> {
  readonly id: number;
  readonly label: string;
  readonly status: RowStatus;
  readonly result: RowResult | null;
}

export interface Tally {
  readonly counts: Readonly<Record<RowStatus, number>>;
  readonly reused: number;
  /** What this experiment paid. Null when it is unknown. */
  readonly costNanos: number | null;
}

type Stored<Read extends Outcome> = Omit<Read, 'result'> & { readonly result: string | null };
type Group = { status: RowStatus; isReused: number; total: number; priced: number; costNanos: number | string | null };

const JOINED: string = 'experiment_results x JOIN dataset_rows r ON r.id = x.row_id';
const ROW: string = 'r.file_row AS fileRow, r.evaluation_id AS evaluationId, r.text, r.state';
const OUTCOME: string = `r.id, r.label, x.status, x.result,
  x.answered_by AS answeredBy, x.latency_ms AS latencyMs, x.cost_nanos AS costNanos`;

/** The SQL of experiments' results: one for each row, pending from the start. */
@Injectable()
export class ResultStore {
  constructor(private readonly database: Database) {}

  async enrol(transaction: Transaction, { id, datasetId }: ExperimentEntity): Promise<void> {
    await transaction.query(
      `INSERT INTO experiment_results (experiment_id, row_id, status, is_reused)
       SELECT ?, id, 'pending', 0 FROM dataset_rows WHERE dataset_id = ?`,
      [id, datasetId],
    );
  }

  async insertRecorded(
    transaction: Transaction,
    id: number,
    answeredBy: string | null,
    rows: readonly [number, RowResult | null][],
  ): Promise<void> {
    await insertMany(
      transaction,
      'experiment_results (experiment_id, row_id, status, is_reused, answered_by, result)',
      rows.map(([rowId, result]) => [
        id,
        rowId,
        result ? statusOf(result) : 'example',
        1,
        answeredBy,
        result && JSON.stringify(result),
      ]),
    );
  }

  pending(id: number, limit: number): Promise<Row[]> {
    return this.database.query(
      `SELECT r.id, r.label, ${ROW} FROM ${JOINED} WHERE x.experiment_id = ? AND x.status = 'pending' ORDER BY x.row_id LIMIT ?`,
      [id, limit],
    );
  }

  /** With no reply, the row is an example. */
  async settle(
    transaction: Transaction,
    id: number,
    rowId: number,
    reply: Reply | null,
    isReused: boolean,
  ): Promise<void> {
    const { result, answeredBy = null, latencyMs = null, costNanos = null }: Partial<Reply> = reply ?? {};
    await transaction.query(
      `UPDATE experiment_results SET status = ?, is_reused = ?, result = ?, answered_by = ?, latency_ms = ?, cost_nanos = ?
       WHERE experiment_id = ? AND row_id = ? AND status = 'pending'`,
      [
        result ? statusOf(result) : 'example',
        Number(isReused),
        result ? JSON.stringify(result) : null,
        answeredBy,
        latencyMs,
        costNanos,
        id,
        rowId,
      ],
    );
  }

  async retryUnavailable(transaction: Transaction, id: number): Promise<void> {
    await transaction.query(
      `UPDATE experiment_results SET status = 'pending', result = NULL WHERE experiment_id = ? AND status = 'unavailable'`,
      [id],
    );
  }

  async tally(id: number): Promise<Tally> {
    const groups: Group[] = await this.database.query(
      `SELECT status, is_reused AS isReused, COUNT(*) AS total, COUNT(cost_nanos) AS priced, SUM(cost_nanos) AS costNanos
       FROM experiment_results WHERE experiment_id = ? GROUP BY status, is_reused`,
      [id],
    );
    const counts: Record<RowStatus, number> = { pending: 0, answered: 0, refused: 0, unavailable: 0, example: 0 };
    for (const { status, total } of groups) counts[status] += total;
    const asked: Group[] = groups.filter(({ status }) => status !== 'pending' && status !== 'example');
    const paid: Group[] = asked.filter(({ isReused }) => !isReused);
    // A call that failed has no price. Beside priced answers that means it was free; alone it says nothing.
    const isKnown: boolean = paid.every(
      ({ status, total, priced }) =>
        priced === total || (status === 'unavailable' && asked.some((each) => each.priced > 0)),
    );
    return {
      counts,
      reused: sum(asked, ({ isReused, total }) => (isReused ? total : 0)),
      costNanos: isKnown ? sum(paid, ({ costNanos }) => Number(costNanos)) : null,
    };
  }

  /** Without their texts, so that 100,000 take little memory. */
  async outcomes(id: number): Promise<Outcome[]> {
    const all: Outcome[] = [];
    for await (const page of this.pages<Outcome>(id, OUTCOME)) all.push(...page);
    return all;
  }

  withTexts(id: number): AsyncIterable<(Outcome & Row)[]> {
    return this.pages(id, `${OUTCOME}, ${ROW}`);
  }

  async page(id: number, status: RowStatus | undefined, offset: number, limit: number): Promise<(Outcome & Row)[]> {
    const found: Stored<Outcome & Row>[] = await this.database.query(
      `SELECT ${OUTCOME}, ${ROW} FROM ${JOINED} WHERE x.experiment_id = ? ${status ? 'AND x.status = ?' : ''}
       ORDER BY x.row_id LIMIT ? OFFSET ?`,
      [id, ...(status ? [status] : []), limit, offset],
    );
    return found.map(parsed<Outcome & Row>);
  }

  private pages<Read extends Outcome>(id: number, columns: string): AsyncIterable<Read[]> {
    const sql: string = `SELECT ${columns} FROM ${JOINED} WHERE x.experiment_id = ? AND x.row_id > ? ORDER BY x.row_id LIMIT ${PAGE_ROWS}`;
    return mapPages(
      pagesOf((afterId) => this.database.query<Stored<Read> & { id: number }>(sql, [id, afterId])),
      parsed<Read>,
    );
  }
}

function parsed<Read extends Outcome>(stored: Stored<Read>): Read {
  return { ...stored, result: stored.result === null ? null : (JSON.parse(stored.result) as RowResult) } as Read;
}
