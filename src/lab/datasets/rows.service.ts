import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { Reader, Transaction } from '../../platform/database/database.js';
import { badRequest, notFound } from '../../platform/errors/api-error.js';
import type { JsonObject } from '../../platform/json/json-text.js';
import { type Page, pageOf } from '../../platform/validation/paging.js';
import type { Scope } from '../../resources/resources.service.js';
import { questionOf } from '../../workbench/library/decision.js';
import { ResultStore } from '../experiments/result-store.js';
import { LABEL_COLUMN, TEXT_COLUMN } from '../files/dataset-rows.js';
import { ORIGIN_COLUMN, STATE_COLUMN } from '../files/sent-rows.js';
import { MAX_ROWS } from '../files/table.js';
import { mapPages } from '../pages.js';
import type { Export } from '../transfers.js';
import { DatasetAccess, type OpenDataset } from './dataset-access.js';
import type { RowListQuery } from './dataset.dto.js';
import { DatasetRowEntity } from './dataset.js';
import { labelsOf } from './label-kind.js';
import { type RowFilter, RowStore } from './row-store.js';
import { UNLABELLED } from './row.js';

/** A label from a request's body, as the dataset spells it. */
export function labelFor({ dataset, decision }: OpenDataset, given: unknown): string {
  return labelsOf(dataset.spec.labels, questionOf(decision.state)).requireField(given, ['label']);
}

export function exportedRow({ text, label, state, origin }: DatasetRowEntity): JsonObject {
  return { [TEXT_COLUMN]: text, [LABEL_COLUMN]: label, [STATE_COLUMN]: state, [ORIGIN_COLUMN]: origin };
}

@Injectable()
export class RowsService {
  constructor(
    private readonly access: DatasetAccess,
    private readonly store: RowStore,
    private readonly results: ResultStore,
  ) {}

  async list(scope: Scope, name: string, query: RowListQuery): Promise<Page<DatasetRowEntity>> {
    const { dataset } = await this.access.open(scope, name);
    const filter: RowFilter = { evaluationId: query.evaluation, isLabelled: query.unlabelled ? false : undefined };
    if (query.search === undefined) return this.store.page(dataset.id, filter, query);

    const { total, items: ids } = pageOf(await this.store.search(dataset.id, filter, query.search), query);
    return { total, items: [...(await this.store.byId(ids)).values()] };
  }

  /** An empty label makes it a row that is still to be labelled. */
  async relabel(scope: Scope, name: string, id: number, given: unknown): Promise<DatasetRowEntity> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    const label: string = given === UNLABELLED ? UNLABELLED : labelFor(opened, given);
    const changes: Partial<DatasetRowEntity> = { label, isLabelled: label !== UNLABELLED };
    return this.access.change(opened, async (transaction) => {
      const row: DatasetRowEntity = await this.require(transaction, opened, id);
      await transaction.update(DatasetRowEntity, id, changes);
      return Object.assign(row, changes);
    });
  }

  async delete(scope: Scope, name: string, id: number): Promise<void> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    await this.access.change(opened, async (transaction) => {
      await this.require(transaction, opened, id);
      await this.results.keepCostOf(transaction, id);
      await transaction.delete(DatasetRowEntity, id);
    });
  }

  async export(scope: Scope, name: string): Promise<Export> {
    const { dataset } = await this.access.open(scope, name);
    // The state alone tells an import how any other row was chosen.
    const needsOrigin: boolean = await this.store.hasAny(dataset.id, [
      { origin: 'random' },
      { origin: 'chosen', state: IsNull() },
    ]);
    return {
      name,
      columns: [TEXT_COLUMN, LABEL_COLUMN, STATE_COLUMN, ...(needsOrigin ? [ORIGIN_COLUMN] : [])],
      pages: mapPages(this.store.all(dataset.id), exportedRow),
    };
  }

  /** Refuses rows that do not fit, and otherwise says how many the dataset will have with them. */
  async requireRoom(reader: Reader, datasetId: number, added: number): Promise<number> {
    const rows: number = (await this.store.count(reader, datasetId)) + added;
    if (rows > MAX_ROWS)
      throw badRequest(`A dataset may hold at most ${MAX_ROWS} rows, and this one would have ${rows}`, 'dataset_full');
    return rows;
  }

  private async require(transaction: Transaction, { dataset }: OpenDataset, id: number): Promise<DatasetRowEntity> {
    const row: DatasetRowEntity | null = await this.store.find(transaction, dataset.id, id);
    if (row === null) throw notFound('Row not found');
    return row;
  }
}
