import { Injectable } from '@nestjs/common';
import { type Question, shapeOf } from '../../gateway/decisions/question.js';
import { insertRow } from '../../platform/database/rows.js';
import type { Scope } from '../../resources/resources.service.js';
import { explained } from '../../workbench/evaluations/unavailability.js';
import { questionOf } from '../../workbench/library/decision.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { exampleKeyOf, exampleKeysIn } from '../datasets/examples.js';
import { RowsService } from '../datasets/rows.service.js';
import { tidied } from '../files/labelled.js';
import { Labels } from '../files/labels.js';
import { readTable } from '../files/read-table.js';
import { type PredictionReader, predictionReader } from '../files/recorded.js';
import { FileError, requireColumn, type Table } from '../files/table.js';
import type { Upload } from '../transfers.js';
import type { ExperimentDto, RecordingQuery } from './experiment.dto.js';
import { ExperimentEntity, type RowResult } from './experiment.entity.js';
import { ExperimentsService } from './experiments.service.js';
import { newExperiment } from './launch.service.js';
import { ResultStore } from './result-store.js';

const NOT_RECORDED: RowResult = explained('provider', 'The file has no answer for this row');

/** Makes an experiment of answers that were recorded elsewhere. They are matched to a dataset's rows by their text. */
@Injectable()
export class RecordingsService {
  constructor(
    private readonly versions: VersionsService,
    private readonly access: DatasetAccess,
    private readonly rows: RowsService,
    private readonly results: ResultStore,
    private readonly experiments: ExperimentsService,
  ) {}

  async import(scope: Scope, upload: Upload, query: RecordingQuery): Promise<ExperimentDto> {
    const opened: OpenDataset = await this.access.open(scope, query.dataset, 'update');
    const { version = opened.decision.state.version, model, textColumn, encoding } = query;
    const question: Question = questionOf(await this.versions.require(opened.decision, version));
    const table: Table = await readTable(await upload(), { expected: [textColumn], encoding });
    const read: PredictionReader = predictionReader(table, shapeOf(question), Labels.of(question), query);
    const textAt: number = requireColumn(table, textColumn);
    const exampleKeys: Set<string> = exampleKeysIn(question);

    const experiment: ExperimentEntity = await this.access.change(opened, async (transaction) => {
      const unmatched: Map<string, number[]> = await this.idsByText(opened.dataset.id);
      const results: [number, RowResult | null][] = table.rows.map((row) => {
        const text: string = tidied(row.cells[textAt] ?? '');
        const rowId: number | undefined = unmatched.get(text)?.pop();
        if (rowId === undefined)
          throw new FileError(
            "its text is not in the dataset, or not as often. Import the file's rows first",
            row.number,
          );
        return [rowId, exampleKeys.has(exampleKeyOf(text)) ? null : (read(row) ?? NOT_RECORDED)];
      });
      const made: ExperimentEntity = await insertRow(transaction, ExperimentEntity, {
        ...newExperiment(opened, version, model ?? 'imported'),
        state: 'completed',
        endedAt: new Date(),
      });
      await this.results.insertRecorded(transaction, made.id, model ?? null, results);
      return made;
    });
    return this.experiments.view(experiment, opened.dataset);
  }

  /** The newest first, so that repeats of a text are taken off the end in order. */
  private async idsByText(datasetId: number): Promise<Map<string, number[]>> {
    const ids: Map<string, number[]> = new Map();
    for await (const page of this.rows.all(datasetId)) {
      for (const { id, text } of page) (ids.get(text) ?? ids.set(text, []).get(text)!).push(id);
    }
    for (const repeats of ids.values()) repeats.reverse();
    return ids;
  }
}
