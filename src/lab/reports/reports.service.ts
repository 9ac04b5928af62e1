import { Injectable } from '@nestjs/common';
import { conflict } from '../../platform/errors/api-error.js';
import type { Scope } from '../../resources/resources.service.js';
import { type DatasetRowDto, toDatasetRowDto } from '../datasets/dataset.dto.js';
import type { DatasetRowEntity } from '../datasets/dataset.js';
import { labelsAnswers } from '../datasets/label-kind.js';
import { RowStore } from '../datasets/row-store.js';
import type { ExperimentEntity } from '../experiments/experiment.entity.js';
import { ExperimentsService, type OpenExperiment } from '../experiments/experiments.service.js';
import { dollarsOrNull } from '../properties.js';
import { answerOf, certaintyOf } from '../statistics/prediction.js';
import { LabThreads } from '../threads/lab-threads.js';
import type { ComparisonDto, ComparisonQuery, ReportDto } from './report.dto.js';

/** Computed when read, from stored answers and the labels as they are now. */
@Injectable()
export class ReportsService {
  constructor(
    private readonly experiments: ExperimentsService,
    private readonly rows: RowStore,
    private readonly threads: LabThreads,
  ) {}

  async report(scope: Scope, id: number): Promise<ReportDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id);
    const { mistakes, meanCostNanos, ...figures } = await this.threads.run(
      'figuresOf',
      await this.experiments.packed(opened),
    );
    return {
      experiment: await this.experiments.view(opened.experiment, opened.dataset),
      ...figures,
      mistakes: await this.withTexts(
        mistakes.map(({ id: rowId, prediction }) => [
          rowId,
          { given: answerOf(prediction), certainty: certaintyOf(prediction) ?? null },
        ]),
      ),
      costPerThousand: dollarsOrNull(meanCostNanos && 1000 * meanCostNanos),
    };
  }

  async compare(scope: Scope, id: number, { with: otherId, offset, limit }: ComparisonQuery): Promise<ComparisonDto> {
    const [first, second] = [await this.experiments.open(scope, id), await this.experiments.open(scope, otherId)];
    const { dataset } = first;
    if (second.dataset.id !== dataset.id) throw conflict('Only experiments on one dataset can be compared row by row');
    if (![first, second].every(({ question }) => labelsAnswers(dataset.spec.labels, question))) {
      throw conflict(
        'Yes/no labels do not say which answer is right. Compare the curves of a condition instead',
        'labels_not_answers',
      );
    }
    const { versions, page, ...comparison } = await this.threads.run('comparisonOf', {
      first: await this.experiments.packed(first),
      second: await this.experiments.packed(second),
      offset,
      limit,
    });
    const answeredBy: string[] = [...new Set(versions.flat())];
    const ofOneName: readonly string[][] = haveOneModel(first.experiment, second.experiment) ? [answeredBy] : versions;
    return {
      first: await this.experiments.view(first.experiment, dataset),
      second: await this.experiments.view(second.experiment, dataset),
      answeredBy,
      modelChanged: ofOneName.some(({ length }) => length > 1),
      ...comparison,
      items: await this.withTexts(
        page.map(([one, other]) => [one.id, { first: one.prediction, second: other.prediction }]),
      ),
    };
  }

  /** Adds each row to what is said of it. */
  private async withTexts<Facts extends object>(
    described: readonly [rowId: number, facts: Facts][],
  ): Promise<(DatasetRowDto & Facts)[]> {
    const rows: Map<number, DatasetRowEntity> = await this.rows.byId(described.map(([id]) => id));
    return described
      .filter(([id]) => rows.has(id))
      .map(([id, facts]) => ({ ...toDatasetRowDto(rows.get(id)!), ...facts }));
  }
}

function haveOneModel({ model: one }: ExperimentEntity, { model: other }: ExperimentEntity): boolean {
  return one !== null && one.namespaceId === other?.namespaceId && one.name === other.name;
}
