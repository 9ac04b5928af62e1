import { Injectable } from '@nestjs/common';
import type { Scope } from '../../resources/resources.service.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { BulkChanges } from '../bulk/bulk-changes.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { labelMapIn } from '../datasets/file.dto.js';
import { RowStore } from '../datasets/row-store.js';
import { mapPages } from '../pages.js';
import { LabThreads } from '../threads/lab-threads.js';
import { packAll, type Packed, unpack } from '../threads/packed.js';
import type { Upload } from '../transfers.js';
import type { ExperimentDto, RecordingQuery } from './experiment.dto.js';
import { ExperimentEntity, UNNAMED_MODEL } from './experiment.entity.js';
import { ExperimentsService } from './experiments.service.js';
import { beginExperiment } from './new-experiment.js';
import type { RecordedResult } from './recorded-results.js';
import { ResultStore } from './result-store.js';

/** Makes an experiment of answers that were recorded elsewhere. */
@Injectable()
export class RecordingsService {
  constructor(
    private readonly versions: VersionsService,
    private readonly access: DatasetAccess,
    private readonly rows: RowStore,
    private readonly results: ResultStore,
    private readonly experiments: ExperimentsService,
    private readonly threads: LabThreads,
    private readonly bulk: BulkChanges,
  ) {}

  async import(scope: Scope, upload: Upload, query: RecordingQuery): Promise<ExperimentDto> {
    const opened: OpenDataset = await this.access.open(scope, query.dataset, 'update');
    const { version = opened.decision.state.version, model, textColumn, probabilityColumn, answerColumn } = query;
    const { question } = await this.versions.require(opened.decision, version);
    const batches: Packed<RecordedResult>[] = await this.threads.run('recordedResults', {
      file: await upload(),
      expected: [textColumn, probabilityColumn, answerColumn].filter((name) => name !== undefined),
      header: query.header,
      encoding: query.encoding,
      textColumn,
      probabilityColumn,
      answerColumn,
      labelMap: labelMapIn(query),
      question,
      rows: await packAll(mapPages(this.rows.all(opened.dataset.id), ({ id, text, label }) => ({ id, text, label }))),
    });

    const made: number = await this.bulk.write(opened, async (write) => {
      const id: number = await beginExperiment(write, opened, {
        version,
        model: null,
        modelName: model ?? UNNAMED_MODEL,
        isFresh: false,
      });
      for (const batch of batches) {
        await write.batch((transaction) => this.results.insertRecorded(transaction, id, model ?? null, unpack(batch)));
      }
      await write.finish((transaction) =>
        transaction.update(ExperimentEntity, id, { state: 'completed', endedAt: new Date() }),
      );
      return id;
    });
    return this.experiments.get(scope, made);
  }
}
