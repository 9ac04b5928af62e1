import { Injectable } from '@nestjs/common';
import { In, IsNull, Not, type SelectQueryBuilder } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';
import { DatasetRowEntity } from '../datasets/dataset.js';
import { letOthersRun, PAGE_ROWS, pagesOf } from '../pages.js';
import { sum } from '../statistics/sums.js';
import { type Packed, packAll } from '../threads/packed.js';
import { ExperimentEntity, ExperimentResultEntity } from './experiment.entity.js';
import type { RecordedResult } from './recorded-results.js';
import { type RowAnswer, type RowReply, type RowStatus, statusOf, type StoredResult } from './result.js';

export interface ResultTotals {
  readonly counts: Readonly<Record<RowStatus, number>>;
  readonly reused: number;
  /** What this experiment paid for the rows that it still has. Null when it is unknown. */
  readonly costNanos: number | null;
}

/** The results of one status. MySQL gives a sum as text. */
interface StatusTotals {
  readonly status: RowStatus;
  readonly total: number;
  readonly priced: number;
  readonly paid: number;
  readonly paidAndPriced: number;
  readonly costNanos: number | string | null;
}

/**
 * Experiments' results: one for each row, pending from the start. `insertPending` and `settle` are plain SQL,
 * since TypeORM would hold the writer several times as long. `bench/lab-writes.mjs` measures both.
 */
@Injectable()
export class ResultStore {
  constructor(private readonly database: Database) {}

  /** A row that has been deleted meanwhile is passed over. */
  async insertPending(transaction: Transaction, experimentId: number, rowIds: readonly number[]): Promise<void> {
    await transaction.query(
      `INSERT INTO experiment_results (experiment_id, row_id, status, is_reused)
       SELECT ?, id, 'pending', 0 FROM dataset_rows WHERE id IN (${marksFor(rowIds)})`,
      [experimentId, ...rowIds],
    );
  }

  /** Like `insertPending`, with answers that were recorded elsewhere. */
  async insertRecorded(
    transaction: Transaction,
    experimentId: number,
    answeredBy: string | null,
    recorded: readonly RecordedResult[],
  ): Promise<void> {
    const ids: number[] = recorded.map(({ rowId }) => rowId);
    const kept: DatasetRowEntity[] = await transaction.find(DatasetRowEntity, {
      select: { id: true },
      where: { id: In(ids) },
    });
    const keptIds: Set<number> = new Set(kept.map(({ id }) => id));
    const results: Partial<ExperimentResultEntity>[] = recorded
      .filter(({ rowId }) => keptIds.has(rowId))
      .map((result) => ({ answeredBy, ...result, experimentId, isReused: true }));
    await transaction
      .createQueryBuilder()
      .insert()
      .into(ExperimentResultEntity)
      .values(results)
      .updateEntity(false)
      .execute();
  }

  /** With no reply, the row is an example. */
  async settle(
    transaction: Transaction,
    experimentId: number,
    rowId: number,
    reply: RowReply | null,
    isReused: boolean,
  ): Promise<void> {
    const result: RowAnswer | null = reply?.result ?? null;
    const { answeredBy = null, latencyMs = null, costNanos = null }: Partial<RowReply> = reply ?? {};
    await transaction.query(
      `UPDATE experiment_results SET status = ?, is_reused = ?, result = ?, answered_by = ?, latency_ms = ?, cost_nanos = ?
       WHERE experiment_id = ? AND row_id = ? AND status = 'pending'`,
      [
        statusOf(result),
        Number(isReused),
        result && JSON.stringify(result),
        answeredBy,
        latencyMs,
        costNanos,
        experimentId,
        rowId,
      ],
    );
  }

  /** Makes a page of the unavailable rows pending again, and says whether there was any. */
  async retrySome(transaction: Transaction, experimentId: number): Promise<boolean> {
    const rowIds: number[] = (await this.page(experimentId, 'unavailable', 0, PAGE_ROWS)).map(({ id }) => id);
    await transaction.update(
      ExperimentResultEntity,
      { experimentId, rowId: In(rowIds) },
      { status: 'pending', result: null },
    );
    return rowIds.length > 0;
  }

  /** Moves what experiments paid for a row to the experiments themselves, before it is deleted. */
  async keepCostOf(transaction: Transaction, rowId: number): Promise<void> {
    const paid: ExperimentResultEntity[] = await transaction.findBy(ExperimentResultEntity, {
      rowId,
      isReused: false,
      costNanos: Not(IsNull()),
    });
    for (const { experimentId: id, costNanos } of paid) {
      await transaction.increment(ExperimentEntity, { id }, 'deletedRowsCostNanos', costNanos!);
    }
  }

  async totals(experimentId: number): Promise<ResultTotals> {
    await letOthersRun();
    const groups: StatusTotals[] = await this.resultsOf(experimentId)
      .select('x.status', 'status')
      .addSelect('COUNT(*)', 'total')
      .addSelect('COUNT(x.costNanos)', 'priced')
      .addSelect('COUNT(CASE WHEN x.isReused = 0 THEN 1 END)', 'paid')
      .addSelect('COUNT(CASE WHEN x.isReused = 0 THEN x.costNanos END)', 'paidAndPriced')
      .addSelect('SUM(CASE WHEN x.isReused = 0 THEN x.costNanos END)', 'costNanos')
      .groupBy('x.status')
      .getRawMany();
    const counts: Record<RowStatus, number> = { pending: 0, answered: 0, refused: 0, unavailable: 0, example: 0 };
    for (const { status, total } of groups) counts[status] = total;
    const asked: StatusTotals[] = groups.filter(({ status }) => status !== 'pending' && status !== 'example');
    // A call that failed has no price. Beside priced answers that means it was free; alone it says nothing.
    const isKnown: boolean = asked.every(
      ({ status, paid, paidAndPriced }) =>
        paidAndPriced === paid || (status === 'unavailable' && asked.some(({ priced }) => priced > 0)),
    );
    return {
      counts,
      reused: sum(asked, ({ total, paid }) => total - paid),
      costNanos: isKnown ? sum(groups, ({ costNanos }) => Number(costNanos)) : null,
    };
  }

  has(experimentId: number, status: RowStatus): Promise<boolean> {
    return this.database.read.existsBy(ExperimentResultEntity, { experimentId, status });
  }

  /** Whether any of its rows came from an evaluation. */
  hasEvaluations(experimentId: number): Promise<boolean> {
    return this.resultsOf(experimentId)
      .innerJoin(DatasetRowEntity, 'r', "r.id = x.rowId AND r.origin <> 'file'")
      .getExists();
  }

  /** In the order of their rows. */
  async page(
    experimentId: number,
    status: RowStatus | undefined,
    offset: number,
    limit: number,
  ): Promise<StoredResult[]> {
    const matching = (): SelectQueryBuilder<ExperimentResultEntity> =>
      this.resultsOf(experimentId).andWhere(status ? { status } : {});
    // The start is found in the index alone, so that a late page does not read the rows of all earlier ones.
    const first: { id: number } | undefined = await matching()
      .select('x.rowId', 'id')
      .orderBy('x.rowId')
      .offset(offset)
      .limit(1)
      .getRawOne();
    return first === undefined ? [] : withLabels(matching(), first.id, limit);
  }

  pages(experimentId: number): AsyncIterable<StoredResult[]> {
    return pagesOf((afterId) => withLabels(this.resultsOf(experimentId), afterId + 1, PAGE_ROWS));
  }

  /** For the lab's threads. */
  packed(experimentId: number): Promise<Packed<StoredResult>[]> {
    return packAll(this.pages(experimentId));
  }

  private resultsOf(experimentId: number): SelectQueryBuilder<ExperimentResultEntity> {
    return this.database.read.createQueryBuilder(ExperimentResultEntity, 'x').where({ experimentId });
  }
}

function withLabels(
  results: SelectQueryBuilder<ExperimentResultEntity>,
  fromId: number,
  limit: number,
): Promise<StoredResult[]> {
  return results
    .innerJoin(DatasetRowEntity, 'r', 'r.id = x.rowId')
    .select(['r.id AS id', 'r.label AS label', 'r.origin AS origin', 'r.fingerprint AS fingerprint'])
    .addSelect(['x.status AS status', 'x.result AS result', 'x.answeredBy AS answeredBy'])
    .addSelect(['x.latencyMs AS latencyMs', 'x.costNanos AS costNanos'])
    .andWhere('x.rowId >= :fromId', { fromId })
    .orderBy('x.rowId')
    .limit(limit)
    .getRawMany();
}
