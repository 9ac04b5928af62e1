import { Injectable } from '@nestjs/common';
import { type FindOptionsWhere, In, MoreThan, type SelectQueryBuilder } from 'typeorm';
import { Database, type Reader, type Transaction } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';
import type { Page, PageQuery } from '../../platform/validation/paging.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { HiddenDataEntity } from '../bulk/hidden-data.entity.js';
import { inPages, letOthersRun, PAGE_ROWS, pagesOf } from '../pages.js';
import { DatasetRowEntity } from './dataset.js';
import { exampleKeyOf } from './examples.js';
import { type RowContent, type RowLabel, UNLABELLED } from './row.js';

type RowQuery = SelectQueryBuilder<DatasetRowEntity>;

interface RowSize {
  readonly id: number;
  readonly bytes: number;
}

export interface DatasetCounts {
  readonly rows: number;
  readonly unlabelled: number;
  readonly repeats: number;
}

export interface RowFilter {
  readonly evaluationId?: number;
  readonly isLabelled?: boolean;
}

/** Reads and writes datasets' rows. It never shows those of an import that has not finished. */
@Injectable()
export class RowStore {
  constructor(private readonly database: Database) {}

  /** Plain SQL, since TypeORM would hold the writer several times as long. `bench/lab-writes.mjs` measures both. */
  async insert(
    transaction: Transaction,
    datasetId: number,
    importId: number,
    rows: readonly RowContent[],
  ): Promise<void> {
    const values: unknown[][] = rows.map(({ fileRow, label, text, state, origin, fingerprint }) => [
      datasetId,
      importId,
      fileRow,
      label,
      Number(label !== UNLABELLED),
      text,
      state,
      origin,
      fingerprint,
    ]);
    await transaction.query(
      `INSERT INTO dataset_rows (dataset_id, import_id, file_row, label, is_labelled, text, state, origin, fingerprint)
       VALUES ${values.map((row) => `(${marksFor(row)})`).join(', ')}`,
      values.flat(),
    );
  }

  /** Of the rows that were inserted last, in their order. The caller holds the namespace's lock. */
  async newestIds(transaction: Transaction, datasetId: number, count: number): Promise<number[]> {
    const rows: DatasetRowEntity[] = await transaction.find(DatasetRowEntity, {
      select: { id: true },
      where: { datasetId },
      order: { id: 'DESC' },
      take: count,
    });
    return rows.map(({ id }) => id).reverse();
  }

  async find(reader: Reader, datasetId: number, id: number): Promise<DatasetRowEntity | null> {
    return (await this.visible(datasetId, reader)).andWhere({ id }).getOne();
  }

  async count(reader: Reader, datasetId: number): Promise<number> {
    return countOf(await this.visible(datasetId, reader));
  }

  async counts(datasetId: number): Promise<DatasetCounts> {
    const visible: RowQuery = await this.visible(datasetId);
    const unlabelled: number = await countOf(visible.clone().andWhere({ isLabelled: false }));
    await letOthersRun();
    const { labelled, repeats } = (await visible
      .andWhere({ isLabelled: true })
      .select('COUNT(*)', 'labelled')
      .addSelect('COUNT(r.fingerprint) - COUNT(DISTINCT r.fingerprint)', 'repeats')
      .getRawOne<{ labelled: number; repeats: number }>())!;
    return { rows: labelled + unlabelled, unlabelled, repeats };
  }

  /** The oldest first. Unlabelled rows alone are shuffled, so that labelling some of a sorted file leaves a fair sample. */
  async page(datasetId: number, filter: RowFilter, { offset, limit }: PageQuery): Promise<Page<DatasetRowEntity>> {
    const matching: RowQuery = await this.matching(datasetId, filter);
    const total: number = await countOf(matching.clone());
    await letOthersRun();
    const order: string = filter.isLabelled === false ? 'r.fingerprint' : 'r.id';
    return { total, items: await matching.orderBy(order).offset(offset).limit(limit).getMany() };
  }

  /** The ids of the rows that hold a text. One `LIKE` would read them all at once, and SQLite's folds only ASCII. */
  async search(datasetId: number, filter: RowFilter, text: string): Promise<number[]> {
    const wanted: string = exampleKeyOf(text);
    const found: number[] = [];
    for await (const sizes of inIdOrder<RowSize>(withSizes(await this.matching(datasetId, filter)))) {
      for await (const page of this.read(sizes, (rows) =>
        rows.select('r.id', 'id').addSelect('r.text', 'text').getRawMany<Pick<DatasetRowEntity, 'id' | 'text'>>(),
      )) {
        found.push(...page.filter((row) => exampleKeyOf(row.text).includes(wanted)).map(({ id }) => id));
      }
    }
    return found;
  }

  /** Without their texts, so that 100,000 take little time. */
  async *labels(datasetId: number): AsyncGenerator<RowLabel[]> {
    const visible: RowQuery = (await this.visible(datasetId))
      .select('r.id', 'id')
      .addSelect('r.label', 'label')
      .addSelect('r.origin', 'origin')
      .addSelect('r.fingerprint', 'fingerprint');
    yield* inIdOrder<RowLabel>(visible);
  }

  async *all(datasetId: number): AsyncGenerator<DatasetRowEntity[]> {
    for await (const sizes of inIdOrder<RowSize>(withSizes(await this.visible(datasetId)))) {
      yield* this.read(sizes, (rows) => rows.getMany());
    }
  }

  /** In the order of their ids, and in pages of a bounded size. */
  async *pagesWithIds(ids: readonly number[]): AsyncGenerator<DatasetRowEntity[], undefined> {
    yield* this.read(await withSizes(this.withIds(ids)).getRawMany(), (rows) => rows.getMany());
  }

  /** Those that still exist. */
  async byId(ids: readonly number[]): Promise<Map<number, DatasetRowEntity>> {
    const rows: Map<number, DatasetRowEntity> = new Map();
    for await (const page of this.pagesWithIds(ids)) for (const row of page) rows.set(row.id, row);
    return rows;
  }

  /** Whether any of its rows meets one of these conditions. */
  async hasAny(datasetId: number, conditions: FindOptionsWhere<DatasetRowEntity>[]): Promise<boolean> {
    return (await this.visible(datasetId)).andWhere(conditions).getExists();
  }

  /** Loads rows a page at a time. A page of long texts holds fewer. */
  private async *read<Row>(sizes: readonly RowSize[], load: (rows: RowQuery) => Promise<Row[]>): AsyncGenerator<Row[]> {
    for (const page of inPages(sizes, ({ bytes }) => bytes)) {
      await letOthersRun();
      yield await load(this.withIds(page.map(({ id }) => id)));
    }
  }

  private withIds(ids: readonly number[]): RowQuery {
    return this.database.read
      .createQueryBuilder(DatasetRowEntity, 'r')
      .where({ id: In(ids) })
      .orderBy('r.id');
  }

  private async matching(datasetId: number, { evaluationId, isLabelled }: RowFilter): Promise<RowQuery> {
    const rows: RowQuery = await this.visible(datasetId);
    if (evaluationId !== undefined) rows.andWhere({ evaluationId });
    if (isLabelled !== undefined) rows.andWhere({ isLabelled });
    return rows;
  }

  /** The rows that a dataset has now. An import that finishes while they are being read adds none of its own. */
  private async visible(datasetId: number, reader: Reader = this.database.read): Promise<RowQuery> {
    // One statement, so that both facts are of the same moment.
    const found: { importId: number | null; lastId: number | null }[] = await reader
      .createQueryBuilder(ResourceEntity, 'd')
      .leftJoin(HiddenDataEntity, 'h', "h.kind = 'import' AND h.subjectId = d.id")
      .select('h.id', 'importId')
      .addSelect(
        (rows) => rows.select('MAX(r.id)').from(DatasetRowEntity, 'r').where('r.datasetId = :datasetId'),
        'lastId',
      )
      .where('d.id = :datasetId', { datasetId })
      .getRawMany();
    const unfinished: number[] = found.flatMap(({ importId }) => importId ?? []);
    const rows: RowQuery = reader
      .createQueryBuilder(DatasetRowEntity, 'r')
      .where({ datasetId })
      // `+ 0` keeps the database from using the primary key here, where a count has a better index.
      .andWhere('r.id + 0 <= :lastId', { lastId: found[0]?.lastId ?? 0 });
    return unfinished.length === 0 ? rows : rows.andWhere('r.importId NOT IN (:...unfinished)', { unfinished });
  }
}

function withSizes(rows: RowQuery): RowQuery {
  return rows.select('r.id', 'id').addSelect('OCTET_LENGTH(r.text) + COALESCE(OCTET_LENGTH(r.state), 0)', 'bytes');
}

function inIdOrder<Row extends { id: number }>(rows: RowQuery): AsyncGenerator<Row[]> {
  return pagesOf((afterId) =>
    rows
      .clone()
      .andWhere({ id: MoreThan(afterId) })
      .orderBy('r.id')
      .limit(PAGE_ROWS)
      .getRawMany<Row>(),
  );
}

async function countOf(rows: RowQuery): Promise<number> {
  return (await rows.select('COUNT(*)', 'total').getRawOne<{ total: number }>())!.total;
}
