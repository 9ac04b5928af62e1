import { Injectable } from '@nestjs/common';
import { MoreThan, MoreThanOrEqual } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { Extends } from '../../platform/extensions.js';
import { EvaluationEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { type Prune, type Pruner, pruneRows, PRUNERS } from '../../workbench/evaluations/history/retention.js';
import { inBatches } from '../batches.js';
import { HourlyTallyEntity } from './hourly-tally.entity.js';
import { addTo, emptyTally, hourOf, type Tallied, tallyOf } from './tally.js';

/** The hourly tallies, and the evaluations that are not yet in them. */
@Injectable()
@Extends(PRUNERS)
export class TallyStore implements Pruner {
  readonly steps: readonly Prune[] = [pruneRows(HourlyTallyEntity, 'hour')];

  constructor(private readonly database: Database) {}

  async lastTalliedId(): Promise<number> {
    return (await this.database.read.maximum(HourlyTallyEntity, 'lastEvaluationId')) ?? 0;
  }

  since(namespaceId: number, start: Date): Promise<HourlyTallyEntity[]> {
    return this.database.read.findBy(HourlyTallyEntity, { namespaceId, hour: MoreThanOrEqual(start) });
  }

  /** Of one namespace or of all, in the order of their ids. */
  evaluationsAfter(id: number, namespaceId?: number): AsyncGenerator<Tallied[]> {
    return inBatches<Tallied>((last, take) =>
      this.database.read.find(EvaluationEntity, {
        select: {
          id: true,
          namespaceId: true,
          source: true,
          outcome: true,
          reason: true,
          latencyMs: true,
          costNanos: true,
          createdAt: true,
        },
        where: { id: MoreThan(last?.id ?? id), ...(namespaceId !== undefined && { namespaceId }) },
        order: { id: 'ASC' },
        take,
      }),
    );
  }

  /** An evaluation that its hour already holds is not counted again. */
  async add(transaction: Transaction, evaluations: readonly Tallied[]): Promise<void> {
    const rows: Map<string, HourlyTallyEntity> = new Map();
    for (const evaluation of evaluations) {
      const { id, namespaceId } = evaluation;
      const key: string = `${namespaceId} ${hourOf(evaluation)}`;
      const row: HourlyTallyEntity = rows.get(key) ?? (await rowOf(transaction, evaluation));
      rows.set(key, row);
      if (id <= row.lastEvaluationId) continue;
      addTo(row.tally, tallyOf(evaluation));
      row.lastEvaluationId = id;
    }
    for (const row of rows.values()) await transaction.upsert(HourlyTallyEntity, row, ['namespaceId', 'hour']);
  }
}

async function rowOf(transaction: Transaction, evaluation: Tallied): Promise<HourlyTallyEntity> {
  const key: Pick<HourlyTallyEntity, 'namespaceId' | 'hour'> = {
    namespaceId: evaluation.namespaceId,
    hour: new Date(hourOf(evaluation)),
  };
  return (
    (await transaction.findOneBy(HourlyTallyEntity, key)) ??
    transaction.create(HourlyTallyEntity, { ...key, lastEvaluationId: 0, tally: emptyTally() })
  );
}
