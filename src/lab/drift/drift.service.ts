import { Injectable } from '@nestjs/common';
import { Not } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { type Page, pageOf, type PageQuery } from '../../platform/validation/paging.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Found, ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Binding, BINDINGS, chainOf } from '../../workbench/bindings/binding.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import { type Decision, DECISIONS } from '../../workbench/library/decision.js';
import { type Change, changesBetween } from '../../workbench/library/versions/changes.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { type Chain, stepsOf } from '../../workbench/rules/chain.js';
import type { UsableAnswer } from '../../workbench/rules/condition.js';
import { type Dataset, DATASETS } from '../datasets/dataset.js';
import { ExperimentEntity } from '../experiments/experiment.entity.js';
import { LiveHistory } from '../live/live-history.js';
import { letOthersRun } from '../pages.js';
import { isPrediction } from '../statistics/prediction.js';
import { isInPlace } from '../thresholds/rule-edit.js';
import { type AppliedFit, ThresholdFitEntity } from '../thresholds/threshold-fit.entity.js';
import type { DriftDto, FitDto, StepDriftDto } from './drift.dto.js';
import { driftOf, type LiveAnswer, WATCHED_ANSWERS } from './drift.js';

/** Computed when read, from the history. */
@Injectable()
export class DriftService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly versions: VersionsService,
    private readonly history: LiveHistory,
  ) {}

  async list(scope: Scope, query: PageQuery): Promise<Page<DriftDto>> {
    const judging: Found<Binding>[] = (await this.resources.list(BINDINGS, scope)).filter(({ resource }) =>
      chainOf(resource),
    );
    const { total, items: page } = pageOf(judging, query);
    const items: DriftDto[] = [];
    for (const found of page) {
      items.push(await this.of(found));
      await letOthersRun();
    }
    return { total, items };
  }

  async get(scope: Scope, name: string): Promise<DriftDto> {
    return this.of(await this.resources.get(BINDINGS, scope, name));
  }

  async of({ resource: binding, ...member }: Found<Binding>): Promise<DriftDto> {
    const chain: Chain | undefined = chainOf(binding);
    const fits: ThresholdFitEntity[] = await this.database.read.findBy(ThresholdFitEntity, { bindingId: binding.id });
    const evaluations: Evaluation[] = await this.history.latest(member, binding, WATCHED_ANSWERS);

    const steps: StepDriftDto[] = [];
    for (const [id, step] of chain === undefined ? [] : stepsOf(chain)) {
      const decision: Decision | undefined = await this.store.find(DECISIONS, binding.namespaceId, step.decision);
      if (decision === undefined || !DECISIONS.isVisibleTo!(decision, member)) continue;
      const stored: ThresholdFitEntity | undefined = fits.find(
        (each) => each.step === id && each.fit.decisionId === decision.id && isInPlace(each.fit, step),
      );
      const fit: AppliedFit | undefined = stored?.fit;
      const changes: Change[] =
        fit === undefined ? [] : changesBetween(await this.versions.require(decision, fit.version), decision.state);
      steps.push({
        step: id,
        decision: decision.name,
        fit: stored === undefined ? null : await this.view(stored),
        ...driftOf(step, answersTo(decision, evaluations), stored, changes),
      });
    }
    return { binding: binding.name, drifted: steps.some(({ flags }) => flags.length > 0), steps };
  }

  private async view({ fit, isWithdrawn }: ThresholdFitEntity): Promise<FitDto> {
    const { experimentId, version, model, answeredBy, threshold, promise, appliedBy, appliedAt } = fit;
    const experiment: ExperimentEntity | null = await this.database.read.findOneBy(ExperimentEntity, {
      id: experimentId,
      state: Not('hidden'),
    });
    const dataset: Dataset | undefined = await this.store.findById(DATASETS, experiment?.datasetId ?? 0);
    return {
      experimentId,
      experimentDeleted: dataset === undefined,
      version,
      model: model.name,
      answeredBy,
      threshold,
      promise,
      withdrawn: isWithdrawn,
      appliedBy,
      appliedAt,
    };
  }
}

function answersTo({ id }: Decision, evaluations: readonly Evaluation[]): LiveAnswer[] {
  return evaluations.flatMap(({ steps, createdAt }) => {
    const { result, answeredBy = null, version } = steps.find(({ decisionId }) => decisionId === id) ?? {};
    return result !== undefined && isPrediction(result)
      ? { answer: result as UsableAnswer, answeredBy, version: version!, createdAt }
      : [];
  });
}
