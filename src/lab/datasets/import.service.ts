import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { BulkChanges } from '../bulk/bulk-changes.js';
import { LABEL_COLUMN } from '../files/dataset-rows.js';
import type { ReadOptions } from '../files/read-table.js';
import { LabThreads } from '../threads/lab-threads.js';
import { packAll, unpack } from '../threads/packed.js';
import type { Upload } from '../transfers.js';
import { DatasetAccess, type OpenDataset } from './dataset-access.js';
import type { FilePreviewDto, ImportedDto } from './dataset.dto.js';
import { type ImportQuery, labelMapIn, type PreviewQuery } from './file.dto.js';
import { RowStore } from './row-store.js';
import { RowsService } from './rows.service.js';

/** Turns files into a dataset's rows. */
@Injectable()
export class ImportService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly access: DatasetAccess,
    private readonly store: RowStore,
    private readonly rows: RowsService,
    private readonly threads: LabThreads,
    private readonly bulk: BulkChanges,
  ) {}

  async preview(scope: Scope, upload: Upload, query: PreviewQuery): Promise<FilePreviewDto> {
    await this.resources.member(scope, 'update');
    return this.threads.run('previewOf', { file: await upload(), ...readOptionsOf(query) });
  }

  /** Adds all of a file's rows, or none. */
  async import(scope: Scope, name: string, upload: Upload, query: ImportQuery): Promise<ImportedDto> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    const { dataset, decision } = opened;
    const { textColumn, labelColumn, yesLabel } = query;
    const { batches, summary } = await this.threads.run('rowsToImport', {
      file: await upload(),
      ...readOptionsOf(query),
      textColumn,
      labelColumn,
      yesLabel,
      labelMap: labelMapIn(query),
      question: decision.state.question,
      labelKind: dataset.spec.labels,
      stored: await packAll(this.store.labels(dataset.id)),
    });
    await this.rows.requireRoom(this.database.read, dataset.id, summary.added);

    return this.bulk.write(opened, async (write) => {
      const { id: importId } = await write.begin('import', () => Promise.resolve(dataset.id));
      for (const batch of batches) {
        await write.batch((transaction) => this.store.insert(transaction, dataset.id, importId, unpack(batch)));
      }
      const rows: number = await write.finish((transaction) =>
        this.rows.requireRoom(transaction, dataset.id, summary.added),
      );
      return { ...summary, rows };
    });
  }
}

function readOptionsOf({ textColumn, labelColumn = LABEL_COLUMN, header, encoding }: PreviewQuery): ReadOptions {
  return { expected: [textColumn, labelColumn], header, encoding };
}
