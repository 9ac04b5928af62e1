import { Injectable } from '@nestjs/common';
import { shapeOf } from '../../gateway/decisions/question.js';
import type { Page } from '../../platform/validation/paging.js';
import type { Scope } from '../../resources/resources.service.js';
import { type ResultListQuery, type RowResultDto, toRowResultDto } from '../experiments/experiment.dto.js';
import { ExperimentsService } from '../experiments/experiments.service.js';
import { type Outcome, ResultStore } from '../experiments/result-store.js';
import { probabilityColumnOf } from '../files/recorded.js';
import { mapPages } from '../pages.js';
import { answerOf, answersOf, certaintyOf, isPrediction, probabilityOf } from '../statistics/prediction.js';
import { sum } from '../statistics/sums.js';
import type { Export } from '../transfers.js';

/** An experiment's rows, one by one. */
@Injectable()
export class ResultsService {
  constructor(
    private readonly experiments: ExperimentsService,
    private readonly results: ResultStore,
  ) {}

  async list(scope: Scope, id: number, { status, offset, limit }: ResultListQuery): Promise<Page<RowResultDto>> {
    await this.experiments.open(scope, id);
    const { counts } = await this.results.tally(id);
    const total: number = status === undefined ? sum(Object.values(counts), (count) => count) : counts[status];
    return { total, items: (await this.results.page(id, status, offset, limit)).map(toRowResultDto) };
  }

  /** With the columns that an import of recorded answers, and `verdict tune`, read by default. */
  async export(scope: Scope, id: number): Promise<Export> {
    const { question, dataset } = await this.experiments.open(scope, id);
    const answers: readonly string[] = question.type === 'noul' ? [] : answersOf(shapeOf(question));
    const score: string[] = question.type === 'score' ? ['score'] : [];
    const columns: string[] = [
      'text',
      'label',
      'status',
      'answer',
      'probability',
      ...score,
      ...answers.map(probabilityColumnOf),
    ];

    const answerCells = ({ result }: Outcome): unknown[] => {
      if (result === null || !isPrediction(result)) return [];
      if (result.type === 'noul') return [answerOf(result), result.noul];
      const each: unknown[] = answers.map((answer) => probabilityOf(result, answer));
      return [answerOf(result), certaintyOf(result), ...(result.type === 'score' ? [result.score] : []), ...each];
    };
    const pages: Export['pages'] = mapPages(this.results.withTexts(id), (row) => {
      const cells: unknown[] = [row.text, row.label, row.status, ...answerCells(row)];
      return columns.map((_name, index) => cells[index]);
    });
    return { name: `${dataset.name}-${id}`, columns, pages };
  }
}
