import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { shapeOf } from '../../gateway/decisions/question.js';
import { Database } from '../../platform/database/database.js';
import { conflict } from '../../platform/errors/api-error.js';
import type { Scope } from '../../resources/resources.service.js';
import { countValues, type DatasetRowDto, toDatasetRowDto } from '../datasets/dataset.dto.js';
import { DatasetRowEntity, labelsAnswers } from '../datasets/dataset.js';
import { ExperimentsService, type OpenExperiment } from '../experiments/experiments.service.js';
import { type Outcome, ResultStore } from '../experiments/result-store.js';
import { dollarsOrNull } from '../properties.js';
import { compare, differs, type Pair, pairsOf } from '../statistics/comparison.js';
import { metricsOf, mistakesOf } from '../statistics/metrics.js';
import { answerOf, answersOf, certaintyOf, type Scored } from '../statistics/prediction.js';
import { mean, percentile } from '../statistics/sums.js';
import type { ComparisonDto, ComparisonQuery, ReportDto } from './report.dto.js';
import { scoredOf } from './scoring.js';

const MISTAKES_SHOWN: number = 20;

/** Computed when read, from stored answers and the labels as they are now. */
@Injectable()
export class ReportsService {
  constructor(
    private readonly database: Database,
    private readonly experiments: ExperimentsService,
    private readonly results: ResultStore,
  ) {}

  async report(scope: Scope, id: number): Promise<ReportDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id);
    const { experiment, dataset, question } = opened;
    const outcomes: Outcome[] = await this.results.outcomes(id);
    const scored: Scored[] = labelsAnswers(dataset, question) ? scoredOf(opened, outcomes) : [];
    const answers: readonly string[] = answersOf(shapeOf(question));
    return {
      experiment: await this.experiments.view(experiment, dataset),
      type: question.type,
      answers,
      rows: outcomes.length,
      scored: scored.length,
      ...metricsOf(scored, answers),
      mistakes: await this.withRows(mistakesOf(scored, MISTAKES_SHOWN), ({ id: rowId, prediction }) => [
        rowId,
        { given: answerOf(prediction), certainty: certaintyOf(prediction) ?? null },
      ]),
      ...serviceOf(outcomes),
    };
  }

  async compare(scope: Scope, id: number, { with: otherId, offset, limit }: ComparisonQuery): Promise<ComparisonDto> {
    const [first, second] = [await this.experiments.open(scope, id), await this.experiments.open(scope, otherId)];
    const { dataset } = first;
    if (second.dataset.id !== dataset.id) throw conflict('Only experiments on one dataset can be compared row by row');
    if (![first, second].every(({ question }) => labelsAnswers(dataset, question))) {
      throw conflict('Yes/no labels do not say which answer is right. Compare the curves of a condition instead');
    }
    const [ofFirst, ofSecond] = [await this.results.outcomes(id), await this.results.outcomes(otherId)];
    const pairs: Pair[] = pairsOf(scoredOf(first, ofFirst), scoredOf(second, ofSecond));
    const answeredBy: string[] = [...new Set([...ofFirst, ...ofSecond].flatMap((each) => each.answeredBy ?? []))];
    const different: Pair[] = pairs.filter(differs);
    return {
      first: await this.experiments.view(first.experiment, dataset),
      second: await this.experiments.view(second.experiment, dataset),
      answeredBy,
      modelChanged: answeredBy.length > 1,
      ...compare(pairs),
      disagreements: different.length,
      items: await this.withRows(different.slice(offset, offset + limit), ([one, other]) => [
        one.id,
        { first: one.prediction, second: other.prediction },
      ]),
    };
  }

  /** Adds each row's text to what is said of it. */
  private async withRows<Item, Facts extends object>(
    items: readonly Item[],
    describe: (item: Item) => [rowId: number, facts: Facts],
  ): Promise<(DatasetRowDto & Facts)[]> {
    const described: [number, Facts][] = items.map(describe);
    const found: DatasetRowEntity[] = await this.database.read.findBy(DatasetRowEntity, {
      id: In(described.map(([id]) => id)),
    });
    const rows: Map<number, Readonly<DatasetRowDto>> = new Map(found.map((row) => [row.id, toDatasetRowDto(row)]));
    return described.filter(([id]) => rows.has(id)).map(([id, facts]) => ({ ...rows.get(id)!, ...facts }));
  }
}

/** How the model served, whether it was right or not. */
function serviceOf(
  outcomes: readonly Outcome[],
): Pick<ReportDto, 'failures' | 'answeredBy' | 'latencyMs' | 'costPerThousand'> {
  const answered: Outcome[] = outcomes.filter(({ status }) => status === 'answered');
  const latencies: number[] = answered.flatMap(({ latencyMs }) => latencyMs ?? []).sort((one, other) => one - other);
  const isPriced: boolean = answered.length > 0 && answered.every(({ costNanos }) => costNanos !== null);
  return {
    failures: countValues(outcomes.flatMap(({ result }) => (result?.type === 'unavailable' ? result.reason : []))),
    answeredBy: countValues(answered.flatMap(({ answeredBy }) => answeredBy ?? [])),
    latencyMs: latencies.length === 0 ? null : { median: percentile(latencies, 0.5), p95: percentile(latencies, 0.95) },
    costPerThousand: dollarsOrNull(isPriced ? 1000 * mean(answered, ({ costNanos }) => costNanos!) : null),
  };
}
