import { Injectable } from '@nestjs/common';
import { type Question, shapeOf } from '../../gateway/decisions/question.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Scope } from '../../resources/resources.service.js';
import { ExperimentsService, type OpenExperiment } from '../experiments/experiments.service.js';
import { Labels } from '../files/labels.js';
import { YES } from '../statistics/prediction.js';
import type { ThresholdPromise } from '../statistics/promise.js';
import { LabThreads } from '../threads/lab-threads.js';
import type { FitWithBaseline } from './fitting.js';
import { targetOf, thresholdOn, type ThresholdTarget } from './target.js';
import type {
  CheckedThresholdDto,
  CheckThresholdDto,
  CurveDto,
  FitThresholdDto,
  TargetDto,
  ThresholdDto,
} from './threshold.dto.js';

@Injectable()
export class ThresholdsService {
  constructor(
    private readonly experiments: ExperimentsService,
    private readonly threads: LabThreads,
  ) {}

  async curve(scope: Scope, id: number, request: TargetDto): Promise<CurveDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id);
    const target: ThresholdTarget = targetIn(opened.question, request);
    return this.threads.run('curveFor', { target, experiment: await this.experiments.packed(opened) });
  }

  async check(scope: Scope, id: number, request: CheckThresholdDto): Promise<CheckedThresholdDto> {
    const opened: OpenExperiment = await this.experiments.open(scope, id);
    const target: ThresholdTarget = targetIn(opened.question, request);
    const threshold: number = thresholdOn(target, request.threshold);
    return this.threads.run('checkOf', { target, threshold, experiment: await this.experiments.packed(opened) });
  }

  async fit(scope: Scope, id: number, request: FitThresholdDto): Promise<ThresholdDto> {
    return (await this.fitOn(await this.experiments.open(scope, id), request)).result;
  }

  async fitOn(opened: OpenExperiment, request: FitThresholdDto): Promise<FitWithBaseline> {
    const [target, promise] = [targetIn(opened.question, request), promiseIn(request)];
    return this.threads.run('fitOf', { target, promise, experiment: await this.experiments.packed(opened) });
  }
}

export function targetIn(
  question: Question,
  { answers = question.type === 'noul' ? [YES] : [] }: TargetDto,
): ThresholdTarget {
  if (!Array.isArray(answers) || answers.length === 0) {
    throw InvalidInput.at(['answers'], 'must list the answers that the condition should match');
  }
  const labels: Labels = Labels.of(question);
  return targetOf(shapeOf(question), [
    ...new Set(answers.map((answer, index) => labels.requireField(answer, ['answers', index]))),
  ]);
}

function promiseIn({ precision, recall, confidence }: FitThresholdDto): ThresholdPromise {
  if ((precision === undefined) === (recall === undefined))
    throw InvalidInput.at([], 'must give either precision or recall');
  return { metric: recall === undefined ? 'precision' : 'recall', target: (precision ?? recall)!, confidence };
}
