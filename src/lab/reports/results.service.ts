import { Injectable } from '@nestjs/common';
import { shapeOf } from '../../gateway/decisions/question.js';
import type { JsonObject } from '../../platform/json/json-text.js';
import type { Page } from '../../platform/validation/paging.js';
import type { Scope } from '../../resources/resources.service.js';
import type { DatasetRowEntity } from '../datasets/dataset.js';
import { RowStore } from '../datasets/row-store.js';
import { exportedRow } from '../datasets/rows.service.js';
import { type ResultListQuery, type RowResultDto, toRowResultDto } from '../experiments/experiment.dto.js';
import { ExperimentsService } from '../experiments/experiments.service.js';
import { ResultStore } from '../experiments/result-store.js';
import { parseResult, type RowResult, type StoredResult } from '../experiments/result.js';
import { LABEL_COLUMN, TEXT_COLUMN } from '../files/dataset-rows.js';
import { probabilityColumnOf } from '../files/recorded.js';
import { ORIGIN_COLUMN, STATE_COLUMN } from '../files/sent-rows.js';
import { mapPages } from '../pages.js';
import { answerOf, answersOf, certaintyOf, isPrediction } from '../statistics/prediction.js';
import { sum } from '../statistics/sums.js';
import type { Export } from '../transfers.js';

/** An experiment's rows, one by one. */
@Injectable()
export class ResultsService {
  constructor(
    private readonly experiments: ExperimentsService,
    private readonly rows: RowStore,
    private readonly results: ResultStore,
  ) {}

  async list(scope: Scope, id: number, { status, offset, limit }: ResultListQuery): Promise<Page<RowResultDto>> {
    await this.experiments.open(scope, id);
    const { counts } = await this.results.totals(id);
    const total: number = status === undefined ? sum(Object.values(counts), (count) => count) : counts[status];
    const items: RowResultDto[] = [];
    for await (const page of this.withRows([await this.results.page(id, status, offset, limit)])) {
      items.push(...page.map(([row, result]) => toRowResultDto(row, result)));
    }
    return { total, items };
  }

  /** With the columns that an import of recorded answers, and `verdict tune`, read by default. */
  async export(scope: Scope, id: number): Promise<Export> {
    const { question, dataset } = await this.experiments.open(scope, id);
    const answers: readonly string[] = question.type === 'noul' ? [] : answersOf(shapeOf(question));
    const hasEvaluations: boolean = await this.results.hasEvaluations(id);
    return {
      name: `${dataset.name}-${id}`,
      columns: [
        TEXT_COLUMN,
        LABEL_COLUMN,
        'status',
        'answer',
        'probability',
        ...(question.type === 'score' ? ['score'] : []),
        ...answers.map(probabilityColumnOf),
        ...(hasEvaluations ? [STATE_COLUMN, ORIGIN_COLUMN] : []),
      ],
      pages: mapPages(this.withRows(this.results.pages(id)), ([row, result]) => ({
        ...exportedRow(row),
        ...exportedResult(result),
      })),
    };
  }

  private async *withRows(
    pages: AsyncIterable<StoredResult[]> | StoredResult[][],
  ): AsyncGenerator<[DatasetRowEntity, RowResult][]> {
    for await (const results of pages) {
      const byId: Map<number, StoredResult> = new Map(results.map((result) => [result.id, result]));
      yield* mapPages(this.rows.pagesWithIds([...byId.keys()]), (row): [DatasetRowEntity, RowResult] => [
        row,
        parseResult(byId.get(row.id)!),
      ]);
    }
  }
}

function exportedResult({ status, result }: RowResult): JsonObject {
  if (result === null || !isPrediction(result)) return { status };
  if (result.type === 'noul') return { status, answer: answerOf(result), probability: result.noul };
  return {
    status,
    answer: answerOf(result),
    probability: certaintyOf(result),
    score: result.type === 'score' ? result.score : undefined,
    ...Object.fromEntries(
      Object.entries(result.probabilities).map(([answer, share]) => [probabilityColumnOf(answer), share]),
    ),
  };
}
