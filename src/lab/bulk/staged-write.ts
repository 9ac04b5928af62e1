import { In, Not } from 'typeorm';
import type { Transaction } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import type { BatchPause } from './batch-pauses.js';
import { DISCARDED, HiddenDataEntity } from './hidden-data.entity.js';

/** How long after its last batch a write is taken to have died with its server. */
const HOLD_MS: number = 60_000;

type BatchWork<Result> = (transaction: Transaction) => Promise<Result>;

/** A write that takes many transactions, so that others can write between them. Only the last makes any of it visible. */
export class StagedWrite {
  readonly hiddenIds: number[] = [];

  constructor(
    private readonly change: <Result>(work: BatchWork<Result>) => Promise<Result>,
    private readonly pause: BatchPause,
  ) {}

  /** Starts something that stays hidden until `finish`. `subject` gives its id. */
  async begin(kind: HiddenDataEntity['kind'], subject: BatchWork<number>): Promise<HiddenDataEntity> {
    const hidden: HiddenDataEntity = await this.batch(async (transaction) =>
      insertRow(transaction, HiddenDataEntity, {
        kind,
        subjectId: await subject(transaction),
        heldUntil: Date.now() + HOLD_MS,
      }),
    );
    this.hiddenIds.push(hidden.id);
    return hidden;
  }

  async batch<Result>(work: BatchWork<Result>): Promise<Result> {
    await this.pause();
    return this.change(async (transaction) => {
      const { affected } = await transaction.update(
        HiddenDataEntity,
        { id: In(this.hiddenIds), heldUntil: Not(DISCARDED) },
        { heldUntil: Date.now() + HOLD_MS },
      );
      if (affected !== this.hiddenIds.length)
        throw conflict('It stalled for over a minute, and nothing was saved. Try again');
      return work(transaction);
    });
  }

  finish<Result>(work: BatchWork<Result>): Promise<Result> {
    return this.batch(async (transaction) => {
      const result: Result = await work(transaction);
      await transaction.delete(HiddenDataEntity, { id: In(this.hiddenIds) });
      return result;
    });
  }
}
