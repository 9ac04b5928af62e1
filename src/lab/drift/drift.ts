import { isDeepStrictEqual } from 'node:util';
import type { Change } from '../../workbench/library/versions/changes.js';
import type { Step } from '../../workbench/rules/chain.js';
import type { Prediction } from '../statistics/prediction.js';
import { type Histogram, histogramOf, type Shift, shiftBetween } from '../statistics/shift.js';
import { withCondition } from '../thresholds/rule-edit.js';
import type { Fit } from '../thresholds/threshold-fit.entity.js';
import type { DriftFlagDto, StepDriftDto } from './drift.dto.js';

const RECENT_ANSWERS: number = 200;
/** The recent ones, and those before them that they are compared with where there is no fit. */
export const WATCHED_ANSWERS: number = 1200;

export interface LiveAnswer {
  readonly prediction: Prediction;
  readonly answeredBy: string | null;
  readonly version: number;
  readonly createdAt: Date;
}

/** A threshold that someone has since changed by hand no longer rests on its fit. */
export function isInPlace({ condition, side }: Fit, step: Step): boolean {
  return isDeepStrictEqual(withCondition(step, condition, side), step.rules);
}

/** Takes a step's live answers, the newest first, and what has changed in its decision since the fit. */
export function driftOf(
  answers: readonly LiveAnswer[],
  fit: Fit | undefined,
  changes: readonly Change[],
): Omit<StepDriftDto, 'step' | 'decision'> {
  const shift: Shift | null = fit === undefined ? shiftWithin(answers) : shiftFrom(fit, answers);
  const flags: DriftFlagDto[] = fit === undefined ? [] : [...changesSince(fit, answers[0], changes)];
  if (shift?.hasShifted) {
    const baseline: string = fit === undefined ? 'earlier ones' : 'those that the threshold was fitted on';
    flags.push({
      kind: 'answers_shifted',
      message: `Recent answers differ from ${baseline}: ${Math.round(shift.distance * 100)}% of them have moved`,
    });
  }
  return { fit: fit === undefined ? null : toFitDto(fit), answeredBy: answers[0]?.answeredBy ?? null, shift, flags };
}

function* changesSince(fit: Fit, latest: LiveAnswer | undefined, changes: readonly Change[]): Generator<DriftFlagDto> {
  const answeredBy: string | null =
    latest !== undefined && latest.createdAt >= new Date(fit.appliedAt) ? latest.answeredBy : null;
  if (changes.some(({ field }) => field === 'model')) {
    yield {
      kind: 'model_changed',
      message: `The threshold was fitted on '${fit.model.name}', and the decision now uses another model`,
    };
  } else if (answeredBy !== null && fit.answeredBy.length > 0 && !fit.answeredBy.includes(answeredBy)) {
    yield {
      kind: 'model_changed',
      message: `The threshold was fitted on ${fit.answeredBy.join(', ')}, and ${answeredBy} answers now`,
    };
  }
  if (changes.some(({ field }) => field !== 'model')) {
    yield {
      kind: 'question_changed',
      message: `The threshold was fitted on version ${fit.version}, and the question has changed since`,
    };
  }
}

function shiftFrom(fit: Fit, answers: readonly LiveAnswer[]): Shift | null {
  return shiftBetween(
    fit.answers,
    spreadOf(answers.filter(({ version }) => version >= fit.version).slice(0, RECENT_ANSWERS)),
  );
}

function shiftWithin(answers: readonly LiveAnswer[]): Shift | null {
  const recent: number = Math.min(RECENT_ANSWERS, Math.floor(answers.length / 2));
  return shiftBetween(spreadOf(answers.slice(recent)), spreadOf(answers.slice(0, recent)));
}

function spreadOf(answers: readonly LiveAnswer[]): Histogram {
  return histogramOf(answers.map(({ prediction }) => prediction));
}

function toFitDto({
  experimentId,
  version,
  model,
  answeredBy,
  threshold,
  promise,
  appliedBy,
  appliedAt,
}: Fit): StepDriftDto['fit'] {
  return { experimentId, version, model: model.name, answeredBy, threshold, promise, appliedBy, appliedAt };
}
