import { type BeforeApplicationShutdown, Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { Between, type FindOptionsWhere, In, LessThan, MoreThan } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { DatasetRowEntity } from '../datasets/dataset.js';
import { ExperimentEntity, ExperimentResultEntity } from '../experiments/experiment.entity.js';
import { PAGE_ROWS, pagesOf } from '../pages.js';
import { type BatchPause, BatchPauses } from './batch-pauses.js';
import { DISCARDED, HiddenDataEntity } from './hidden-data.entity.js';

const EVERY_MS: number = 60_000;

type Removal = (transaction: Transaction) => Promise<unknown>;

/** Removes hidden data that nobody holds, a page at a time. Any server may do it, and go on where another stopped. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger: Logger = new Logger('lab');
  private readonly oneAtATime: Mutex = new Mutex();
  private timer: NodeJS.Timeout | undefined;
  private isStopped: boolean = false;

  constructor(
    private readonly database: Database,
    private readonly pauses: BatchPauses,
  ) {}

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => this.wake(), EVERY_MS).unref();
    this.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.isStopped = true;
    clearInterval(this.timer);
    await this.oneAtATime.waitForUnlock();
  }

  wake(): void {
    this.oneAtATime
      .runExclusive(() => (this.isStopped ? undefined : this.sweep()))
      .catch((error: unknown) =>
        this.logger.warn({ msg: 'deleted data was not removed yet', fault: describeFault(error) }),
      );
  }

  private async sweep(): Promise<void> {
    const abandoned: FindOptionsWhere<HiddenDataEntity> = { heldUntil: LessThan(Date.now()) };
    for (const hidden of await this.database.read.findBy(HiddenDataEntity, abandoned)) {
      // Its writer may have been only slow. From here on it fails, and cannot finish with rows missing.
      const { affected } = await this.database.write((transaction) =>
        transaction.update(HiddenDataEntity, { ...abandoned, id: hidden.id }, { heldUntil: DISCARDED }),
      );
      if (affected === 0) continue;
      const pause: BatchPause = this.pauses.forOneChange();
      for await (const removal of this.removalsOf(hidden)) {
        if (this.isStopped) return;
        await this.database.write(removal);
        await pause();
      }
    }
  }

  private async *removalsOf({ id, kind, subjectId }: HiddenDataEntity): AsyncGenerator<Removal> {
    if (kind === 'import') yield* this.ofRows(subjectId, id);
    else if (kind === 'experiment') yield* this.ofExperiment(subjectId);
    else yield* this.ofDataset(subjectId);
    yield (transaction): Promise<unknown> => transaction.delete(HiddenDataEntity, id);
  }

  private async *ofDataset(datasetId: number): AsyncGenerator<Removal> {
    for (const { id } of await this.database.read.findBy(ExperimentEntity, { datasetId })) yield* this.ofExperiment(id);
    yield* this.ofRows(datasetId);
    yield (transaction): Promise<unknown> => transaction.delete(ResourceEntity, datasetId);
  }

  private async *ofExperiment(experimentId: number): AsyncGenerator<Removal> {
    const read = async (afterId: number): Promise<{ id: number }[]> => {
      const found: ExperimentResultEntity[] = await this.database.read.find(ExperimentResultEntity, {
        select: { experimentId: true, rowId: true },
        where: { experimentId, rowId: MoreThan(afterId) },
        order: { rowId: 'ASC' },
        take: PAGE_ROWS,
      });
      return found.map(({ rowId }) => ({ id: rowId }));
    };
    for await (const page of pagesOf(read)) {
      yield (transaction): Promise<unknown> =>
        transaction.delete(ExperimentResultEntity, { experimentId, rowId: Between(page[0]!.id, page.at(-1)!.id) });
    }
    yield (transaction): Promise<unknown> => transaction.delete(ExperimentEntity, experimentId);
  }

  /** Those of one import, or all. */
  private async *ofRows(datasetId: number, importId?: number): AsyncGenerator<Removal> {
    const read = (afterId: number): Promise<DatasetRowEntity[]> =>
      this.database.read.find(DatasetRowEntity, {
        select: { id: true, importId: true },
        where: { datasetId, id: MoreThan(afterId) },
        order: { id: 'ASC' },
        take: PAGE_ROWS,
      });
    for await (const page of pagesOf(read)) {
      const ids: number[] = page.filter((row) => row.importId === (importId ?? row.importId)).map(({ id }) => id);
      if (ids.length > 0)
        yield (transaction): Promise<unknown> => transaction.delete(DatasetRowEntity, { id: In(ids) });
    }
  }
}
