import type { Change } from '../../workbench/library/versions/changes.js';
import { conditionsOf, ROOT, type Step } from '../../workbench/rules/chain.js';
import { type Condition, matches, type UsableAnswer } from '../../workbench/rules/condition.js';
import {
  type Histogram,
  histogramOf,
  type MatchShift,
  matchShiftBetween,
  type Share,
  type Shift,
  shiftBetween,
} from '../statistics/shift.js';
import type { AppliedFit, ThresholdFitEntity } from '../thresholds/threshold-fit.entity.js';
import type { DriftFlagDto, StepDriftDto } from './drift.dto.js';

const RECENT_ANSWERS: number = 200;
/** The recent ones, and those before them that they are compared with where there is no fit. */
export const WATCHED_ANSWERS: number = 1200;

const WITHDRAWN: DriftFlagDto = {
  kind: 'promise_withdrawn',
  message:
    'The threshold was fitted on repeats, or on rows that were chosen by their answer, so its promise does not hold',
};

export interface LiveAnswer {
  readonly answer: UsableAnswer;
  readonly answeredBy: string | null;
  readonly version: number;
  readonly createdAt: Date;
}

/** Takes a step's live answers, the newest first, and what has changed in its decision since the fit. */
export function driftOf(
  step: Step,
  answers: readonly LiveAnswer[],
  stored: ThresholdFitEntity | undefined,
  changes: readonly Change[],
): Omit<StepDriftDto, 'step' | 'decision' | 'fit'> {
  const fit: AppliedFit | undefined = stored?.fit;
  const half: number = Math.min(RECENT_ANSWERS, Math.floor(answers.length / 2));
  const [recent, earlier] = [answers.slice(0, half), answers.slice(half)];
  const sinceFit: LiveAnswer[] = answers
    .filter(({ version }) => version >= (fit?.version ?? 0))
    .slice(0, RECENT_ANSWERS);

  const shift: Shift | null =
    fit === undefined
      ? shiftBetween(spreadOf(earlier), spreadOf(recent))
      : shiftBetween(fit.answers, spreadOf(sinceFit));
  const matchShift: MatchShift | null =
    fit?.share === undefined
      ? mostSignificantOf(
          conditionsOf(ROOT, step).map(([when]) => matchShiftBetween(shareOf(earlier, when), shareOf(recent, when))),
        )
      : matchShiftBetween(fit.share, shareOf(sinceFit, fit.condition));

  const flags: DriftFlagDto[] = fit === undefined ? [] : [...changesSince(fit, answers[0], changes)];
  if (stored?.isWithdrawn) flags.push(WITHDRAWN);
  const findings: string[] = [
    ...(shift?.hasShifted ? [`${percent(shift.distance)} of them have moved`] : []),
    ...(matchShift?.hasShifted
      ? [`${percent(matchShift.now)} of them match, against ${percent(matchShift.before)}`]
      : []),
  ];
  if (findings.length > 0) {
    const isAgainstFit: boolean = shift?.hasShifted ? fit !== undefined : fit?.share !== undefined;
    const baseline: string = isAgainstFit ? 'those that the threshold was fitted on' : 'earlier ones';
    flags.push({
      kind: 'answers_shifted',
      message: `Recent answers differ from ${baseline}: ${findings.join(', and ')}`,
    });
  }
  return { answeredBy: answers[0]?.answeredBy ?? null, shift, matches: matchShift, flags };
}

function* changesSince(
  fit: AppliedFit,
  latest: LiveAnswer | undefined,
  changes: readonly Change[],
): Generator<DriftFlagDto> {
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

function spreadOf(answers: readonly LiveAnswer[]): Histogram {
  return histogramOf(answers.map(({ answer }) => answer));
}

function shareOf(answers: readonly LiveAnswer[], condition: Condition): Share {
  return { answers: answers.length, matched: answers.filter(({ answer }) => matches(condition, answer)).length };
}

function mostSignificantOf(shifts: readonly (MatchShift | null)[]): MatchShift | null {
  const known: MatchShift[] = shifts.filter((each) => each !== null).sort((one, other) => one.pValue - other.pValue);
  return known.find(({ hasShifted }) => hasShifted) ?? known[0] ?? null;
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
