import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { BatchPauses } from './batch-pauses.js';
import { DISCARDED, HiddenDataEntity } from './hidden-data.entity.js';
import { StagedWrite } from './staged-write.js';
import { Sweeper } from './sweeper.js';

/** Changes that are too large for one transaction, but must still be all or nothing. */
@Injectable()
export class BulkChanges {
  constructor(
    private readonly database: Database,
    private readonly access: DatasetAccess,
    private readonly sweeper: Sweeper,
    private readonly pauses: BatchPauses,
  ) {}

  /** `work` must end by finishing the write. What it has written is removed if it throws, or if the server dies. */
  async write<Result>(opened: OpenDataset, work: (write: StagedWrite) => Promise<Result>): Promise<Result> {
    const write: StagedWrite = new StagedWrite((each) => this.access.change(opened, each), this.pauses.forOneChange());
    try {
      return await work(write);
    } catch (error: unknown) {
      await this.database.write((transaction) =>
        transaction.update(HiddenDataEntity, { id: In(write.hiddenIds) }, { heldUntil: DISCARDED }),
      );
      this.sweeper.wake();
      throw error;
    }
  }

  /** Has the sweeper remove a dataset or an experiment. The caller must hide it in the same transaction. */
  async discard(transaction: Transaction, kind: 'dataset' | 'experiment', subjectId: number): Promise<void> {
    await transaction.insert(HiddenDataEntity, { kind, subjectId, heldUntil: DISCARDED });
    this.database.afterCommit(transaction, () => this.sweeper.wake());
  }
}
