import { conflict } from '../../platform/errors/api-error.js';
import { type PackedExperiment, type Scoring, scoringOf, versionsIn } from '../reports/scoring.js';
import { evidenceIn } from '../statistics/evidence.js';
import type { Guarantee } from '../statistics/guarantee.js';
import type { Scored } from '../statistics/prediction.js';
import { histogramOf } from '../statistics/shift.js';
import { curveOf, type Observation, tuneOn } from '../statistics/threshold.js';
import { conditionAt, observationOf, type Target } from './target.js';
import type { Fit } from './threshold-fit.entity.js';
import type { CurveDto, ThresholdDto } from './threshold.dto.js';

interface CurveRequest {
  readonly experiment: PackedExperiment;
  readonly target: Target;
}

export interface Fitting extends Pick<Fit, 'answeredBy' | 'answers'> {
  readonly result: Readonly<ThresholdDto>;
}

export function curveFor({ experiment, target }: CurveRequest): CurveDto {
  const { scored, labelsAreAnswers } = scoringOf(experiment);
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
export function fitOf({ experiment, target, promise }: CurveRequest & { promise: Guarantee }): Fitting {
  const { scored, results, labelsAreAnswers }: Scoring = scoringOf(experiment);
  const pending: number = results.filter(({ status }) => status === 'pending').length;
  // Rows are asked in order, and the start of a file may be nothing like the rest.
  if (pending > 0) throw conflict(`${pending} of its rows have not been asked yet. Let the run end, or resume it`);

  const { answers, side } = target;
  const tuning = tuneOn(scored, (row) => observationOf(row, target, labelsAreAnswers), side, promise);
  const evidence: Scored[] = evidenceIn(scored).rows;
  return {
    result: {
      answers,
      side,
      ...tuning,
      condition: tuning.threshold === null ? null : conditionAt(target, tuning.threshold),
    },
    answeredBy: versionsIn(results),
    answers: histogramOf(evidence.map(({ prediction }) => prediction)),
  };
}
