import { conflict } from '../../platform/errors/api-error.js';
import { type PackedExperiment, type ScoredExperiment, scoreExperiment, versionsIn } from '../reports/scoring.js';
import { evidenceIn } from '../statistics/evidence.js';
import type { ScoredRow } from '../statistics/prediction.js';
import type { ThresholdPromise } from '../statistics/promise.js';
import { histogramOf } from '../statistics/shift.js';
import { checkThreshold, curveOf, fitOnEvidence, type Observation } from '../statistics/threshold.js';
import { conditionAt, observationOf, type ThresholdTarget } from './target.js';
import type { AppliedFit } from './threshold-fit.entity.js';
import type { CheckedThresholdDto, CurveDto, ThresholdDto } from './threshold.dto.js';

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

export function checkOf({ experiment, target, threshold }: CurveRequest & { threshold: number }): CheckedThresholdDto {
  const { scored, labelsAreAnswers }: ScoredExperiment = scoreFinished(experiment);
  const { rows, leftOut } = evidenceIn(scored);
  const { answers, side } = target;
  const observations: Observation[] = rows.map((row) => observationOf(row, target, labelsAreAnswers));
  return { answers, side, threshold, ...checkThreshold(observations, side, threshold), leftOut };
}

/** Rows are asked in order, and the start of a file may be nothing like the rest. */
function scoreFinished(experiment: PackedExperiment): ScoredExperiment {
  const scoring: ScoredExperiment = scoreExperiment(experiment);
  const pending: number = scoring.results.filter(({ status }) => status === 'pending').length;
  if (pending === 0) return scoring;
  throw conflict(`${pending} of its rows have not been asked yet. Let the run end, or resume it`, 'run_unfinished');
}

/** A threshold that keeps the promise, with what its drift will be measured against. */
export function fitOf({ experiment, target, promise }: CurveRequest & { promise: ThresholdPromise }): FitWithBaseline {
  const { scored, results, labelsAreAnswers }: ScoredExperiment = scoreFinished(experiment);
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
