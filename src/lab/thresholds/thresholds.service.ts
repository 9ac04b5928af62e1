import { Injectable } from '@nestjs/common';
import { type Question, shapeOf } from '../../gateway/decisions/question.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Scope } from '../../resources/resources.service.js';
import { labelsAnswers } from '../datasets/dataset.js';
import { ExperimentsService, type OpenExperiment } from '../experiments/experiments.service.js';
import { type Outcome, ResultStore } from '../experiments/result-store.js';
import { Labels } from '../files/labels.js';
import { scoredOf } from '../reports/scoring.js';
import type { Guarantee } from '../statistics/guarantee.js';
import { YES } from '../statistics/prediction.js';
import { curveOf, type Observation, tune, type Tuning } from '../statistics/threshold.js';
import { conditionAt, observationsOf, type Target, targetOf } from './target.js';
import type { CurveDto, FitThresholdDto, TargetDto, ThresholdDto } from './threshold.dto.js';

@Injectable()
export class ThresholdsService {
  constructor(
    private readonly experiments: ExperimentsService,
    private readonly results: ResultStore,
  ) {}

  async curve(scope: Scope, id: number, request: TargetDto): Promise<CurveDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id);
    const target: Target = targetIn(opened.question, request);
    const rows: Observation[] = observe(opened, await this.results.outcomes(id), target);
    const { answers, side } = target;
    return {
      answers,
      side,
      rows: rows.length,
      wanted: rows.filter(({ isWanted }) => isWanted).length,
      points: curveOf(rows, side),
    };
  }

  async fit(scope: Scope, id: number, request: FitThresholdDto): Promise<ThresholdDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id);
    return fitThreshold(opened, await this.results.outcomes(id), request);
  }
}

export function fitThreshold(
  opened: OpenExperiment,
  outcomes: readonly Outcome[],
  request: FitThresholdDto,
): ThresholdDto {
  const target: Target = targetIn(opened.question, request);
  const tuning: Tuning = tune(observe(opened, outcomes, target), target.side, promiseIn(request));
  const { answers, side } = target;
  return {
    answers,
    side,
    ...tuning,
    condition: tuning.threshold === null ? null : conditionAt(target, tuning.threshold),
  };
}

function observe(opened: OpenExperiment, outcomes: readonly Outcome[], target: Target): Observation[] {
  return observationsOf(scoredOf(opened, outcomes), target, labelsAnswers(opened.dataset, opened.question));
}

export function targetIn(question: Question, { answers = question.type === 'noul' ? [YES] : [] }: TargetDto): Target {
  if (!Array.isArray(answers) || answers.length === 0) {
    throw InvalidInput.at(['answers'], 'must list the answers that the condition should match');
  }
  const labels: Labels = Labels.of(question);
  return targetOf(shapeOf(question), [
    ...new Set(answers.map((answer, index) => labels.requireField(answer, ['answers', index]))),
  ]);
}

function promiseIn({ precision, recall, confidence }: FitThresholdDto): Guarantee {
  if ((precision === undefined) === (recall === undefined))
    throw InvalidInput.at([], 'must give either precision or recall');
  return { metric: recall === undefined ? 'precision' : 'recall', target: (precision ?? recall)!, confidence };
}
