import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { badRequest, notFound } from '../../platform/errors/api-error.js';
import type { Page } from '../../platform/validation/paging.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { questionOf } from '../../workbench/library/decision.js';
import { type LabelledRow, labelledRows, STATE_COLUMN } from '../files/labelled.js';
import { readTable } from '../files/read-table.js';
import { MAX_ROWS, type Table } from '../files/table.js';
import { insertMany, mapPages, PAGE_ROWS, pagesOf } from '../pages.js';
import type { Export, Upload } from '../transfers.js';
import { DatasetAccess, type OpenDataset } from './dataset-access.js';
import {
  countValues,
  type FilePreviewDto,
  type ImportedDto,
  type ImportQuery,
  type RowListQuery,
} from './dataset.dto.js';
import { DatasetRowEntity, labelsOf } from './dataset.js';
import { previewOf } from './file-preview.js';

/** A label from a request's body, as the dataset spells it. */
export function labelFor({ dataset, decision }: OpenDataset, given: unknown): string {
  return labelsOf(dataset, questionOf(decision.state)).requireField(given, ['label']);
}

/** Refuses rows that do not fit, and otherwise says how many the dataset will have with them. */
export async function requireRoom(transaction: Transaction, datasetId: number, added: number): Promise<number> {
  const rows: number = (await transaction.countBy(DatasetRowEntity, { datasetId })) + added;
  if (rows > MAX_ROWS) throw badRequest(`A dataset may hold at most ${MAX_ROWS} rows, and this one would have ${rows}`);
  return rows;
}

@Injectable()
export class RowsService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly access: DatasetAccess,
  ) {}

  async preview(scope: Scope, upload: Upload, query: ImportQuery): Promise<FilePreviewDto> {
    await this.resources.member(scope, 'update');
    return previewOf(await tableIn(upload, query));
  }

  /** Adds all of a file's rows, or none. */
  async import(scope: Scope, name: string, upload: Upload, query: ImportQuery): Promise<ImportedDto> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    const { dataset, decision } = opened;
    const table: Table = await tableIn(upload, query);
    const added: LabelledRow[] = labelledRows(table, query, labelsOf(dataset, questionOf(decision.state)));

    const rows: number = await this.access.change(opened, async (transaction) => {
      const total: number = await requireRoom(transaction, dataset.id, added.length);
      const values: unknown[][] = added.map(({ number, label, text, state }) => [
        dataset.id,
        number,
        label,
        text,
        state,
      ]);
      await insertMany(transaction, 'dataset_rows (dataset_id, file_row, label, text, state)', values);
      return total;
    });
    return { format: table.format, added: added.length, rows, labels: countValues(added.map(({ label }) => label)) };
  }

  async list(scope: Scope, name: string, { offset, limit, evaluation }: RowListQuery): Promise<Page<DatasetRowEntity>> {
    const { dataset } = await this.access.open(scope, name);
    const [items, total] = await this.database.read.findAndCount(DatasetRowEntity, {
      where: { datasetId: dataset.id, ...(evaluation && { evaluationId: evaluation }) },
      order: { id: 'ASC' },
      skip: offset,
      take: limit,
    });
    return { total, items };
  }

  async relabel(scope: Scope, name: string, id: number, given: unknown): Promise<DatasetRowEntity> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    const label: string = labelFor(opened, given);
    return this.access.change(opened, async (transaction) => {
      const row: DatasetRowEntity = await requireRow(transaction, opened, id);
      await transaction.update(DatasetRowEntity, id, { label });
      return Object.assign(row, { label });
    });
  }

  async delete(scope: Scope, name: string, id: number): Promise<void> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    await this.access.change(opened, async (transaction) => {
      await transaction.delete(DatasetRowEntity, (await requireRow(transaction, opened, id)).id);
    });
  }

  async export(scope: Scope, name: string): Promise<Export> {
    const { dataset } = await this.access.open(scope, name);
    const pages: Export['pages'] = mapPages(this.all(dataset.id), ({ text, label, state }) => [text, label, state]);
    return { name, columns: ['text', 'label', STATE_COLUMN], pages };
  }

  all(datasetId: number): AsyncIterable<DatasetRowEntity[]> {
    return pagesOf((afterId) =>
      this.database.read.find(DatasetRowEntity, {
        where: { datasetId, id: MoreThan(afterId) },
        order: { id: 'ASC' },
        take: PAGE_ROWS,
      }),
    );
  }
}

async function tableIn(upload: Upload, { textColumn, labelColumn, encoding }: ImportQuery): Promise<Table> {
  return readTable(await upload(), { expected: [textColumn, labelColumn], encoding });
}

async function requireRow(transaction: Transaction, { dataset }: OpenDataset, id: number): Promise<DatasetRowEntity> {
  const row: DatasetRowEntity | null = await transaction.findOneBy(DatasetRowEntity, { id, datasetId: dataset.id });
  if (row === null) throw notFound('Row not found');
  return row;
}
