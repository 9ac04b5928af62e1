import { shapeOf } from '../../gateway/decisions/question.js';
import type { RowResult } from '../experiments/result.js';
import { compare, type Comparison, differs, type Pair, pairsOf } from '../statistics/comparison.js';
import { countValues } from '../statistics/counts.js';
import { metricsOf, mistakesOf } from '../statistics/metrics.js';
import { answersOf, type ScoredRow } from '../statistics/prediction.js';
import { mean, percentile } from '../statistics/sums.js';
import type { ReportDto } from './report.dto.js';
import { type PackedExperiment, type ScoredExperiment, scoreExperiment, versionsIn } from './scoring.js';

const MISTAKES_SHOWN: number = 20;

type ServingFigures = Pick<ReportDto, 'failures' | 'answeredBy' | 'latencyMs'> & {
  readonly meanCostNanos: number | null;
};

/** A report, without what only the database knows. */
type Figures = Omit<ReportDto, 'experiment' | 'mistakes' | 'costPerThousand'> &
  ServingFigures & { readonly mistakes: ScoredRow[] };

interface ComparisonRequest {
  readonly first: PackedExperiment;
  readonly second: PackedExperiment;
  readonly offset: number;
  readonly limit: number;
}

interface ComparedRows extends Comparison {
  readonly versions: readonly [first: string[], second: string[]];
  readonly answered: number;
  readonly disagreements: number;
  readonly page: Pair[];
}

export function figuresOf(experiment: PackedExperiment): Figures {
  const scoring: ScoredExperiment = scoreExperiment(experiment);
  const { question, results } = scoring;
  const scored: ScoredRow[] = scoring.labelsAreAnswers ? scoring.scored : [];
  const answers: readonly string[] = answersOf(shapeOf(question));
  return {
    type: question.type,
    answers,
    rows: results.length,
    scored: scored.length,
    chosen: scored.filter(({ origin }) => origin === 'chosen').length,
    ...metricsOf(scored, answers),
    mistakes: mistakesOf(scored, MISTAKES_SHOWN),
    ...servingFiguresOf(results),
  };
}

export function comparisonOf({ offset, limit, ...experiments }: ComparisonRequest): ComparedRows {
  const [first, second] = [scoreExperiment(experiments.first), scoreExperiment(experiments.second)];
  const pairs: Pair[] = pairsOf(first.answered, second.answered);
  const different: Pair[] = pairs.filter(differs);
  return {
    ...compare(pairsOf(first.scored, second.scored)),
    answered: pairs.length,
    versions: [versionsIn(first.results), versionsIn(second.results)],
    disagreements: different.length,
    page: different.slice(offset, offset + limit),
  };
}

/** How the model served, whether it was right or not. */
function servingFiguresOf(results: readonly RowResult[]): ServingFigures {
  const answered: RowResult[] = results.filter(({ status }) => status === 'answered');
  const latencies: number[] = answered.flatMap(({ latencyMs }) => latencyMs ?? []).sort((one, other) => one - other);
  const isPriced: boolean = answered.length > 0 && answered.every(({ costNanos }) => costNanos !== null);
  return {
    failures: countValues(results.flatMap(({ result }) => (result?.type === 'unavailable' ? result.reason : []))),
    answeredBy: countValues(answered.flatMap(({ answeredBy }) => answeredBy ?? [])),
    latencyMs: latencies.length === 0 ? null : { median: percentile(latencies, 0.5), p95: percentile(latencies, 0.95) },
    meanCostNanos: isPriced ? mean(answered, ({ costNanos }) => costNanos!) : null,
  };
}
