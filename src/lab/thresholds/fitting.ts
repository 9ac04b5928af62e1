import { conflict } from '../../platform/errors/api-error.js';
import { type PackedExperiment, type ScoredExperiment, scoreExperiment, versionsIn } from '../reports/scoring.js';
import { evidenceIn } from '../statistics/evidence.js';
import type { ThresholdPromise } from '../statistics/promise.js';
import type { ScoredRow } from '../statistics/prediction.js';
import { histogramOf } from '../statistics/shift.js';
import { curveOf, type Observation, fitOnEvidence } from '../statistics/threshold.js';
import { conditionAt, observationOf, type ThresholdTarget } from './target.js';
import type { AppliedFit } from './threshold-fit.entity.js';
import type { CurveDto, ThresholdDto } from './threshold.dto.js';

interface CurveRequest {
  readonly experiment: PackedExperiment;
  readonly target: ThresholdTarget;
}

export interface FitWithBaseline extends Pick<AppliedFit, 'answeredBy' | 'answers'> {
  readonly result: Readonly<ThresholdDto>;
}

export function curveFor({ experiment, target }: CurveRequest): CurveDto {
  const { scored, labelsAreAnswers } = scoreExperiment(experiment);
  const rows: Observation[] = scored.map((row) => observationOf(row, target, labelsAreAnswers));
  const { answers, side } = target;
  return {
    answers,
    side,
    rows: rows.length,
    wanted: rows.filter(({ isWanted }) => isWanted).length,
    points: curveOf(rows, side),
  };
}

/** A threshold that keeps the promise, with what its drift will be measured against. */
export function fitOf({ experiment, target, promise }: CurveRequest & { promise: ThresholdPromise }): FitWithBaseline {
  const { scored, results, labelsAreAnswers }: ScoredExperiment = scoreExperiment(experiment);
  const pending: number = results.filter(({ status }) => status === 'pending').length;
  // Rows are asked in order, and the start of a file may be nothing like the rest.
  if (pending > 0)
    throw conflict(`${pending} of its rows have not been asked yet. Let the run end, or resume it`, 'run_unfinished');

  const { answers, side } = target;
  const fit = fitOnEvidence(scored, (row) => observationOf(row, target, labelsAreAnswers), side, promise);
  const evidence: ScoredRow[] = evidenceIn(scored).rows;
  return {
    result: {
      answers,
      side,
      ...fit,
      condition: fit.threshold === null ? null : conditionAt(target, fit.threshold),
    },
    answeredBy: versionsIn(results),
    answers: histogramOf(evidence.map(({ prediction }) => prediction)),
  };
}
