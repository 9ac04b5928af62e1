import { Injectable } from '@nestjs/common';
import { In, Not } from 'typeorm';
import type { Question } from '../../gateway/decisions/question.js';
import type { Action } from '../../identity/teams/roles.js';
import { Database } from '../../platform/database/database.js';
import { conflict, notFound } from '../../platform/errors/api-error.js';
import { type CursorPage, cursorPageOf } from '../../platform/validation/cursor.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { DECISIONS, questionOf } from '../../workbench/library/decision.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { type Dataset, DATASETS } from '../datasets/dataset.js';
import { dollarsOrNull } from '../properties.js';
import { Runnables } from '../runnables.js';
import { sum } from '../statistics/sums.js';
import { ExperimentWorker } from './experiment-worker.js';
import type { ExperimentDto, ExperimentListQuery } from './experiment.dto.js';
import { ACTIVE_STATES, ExperimentEntity } from './experiment.entity.js';
import { ResultStore } from './result-store.js';

export interface OpenExperiment extends OpenDataset {
  readonly experiment: ExperimentEntity;
  /** The question of its version, parsed and as it is stored. */
  readonly question: Question;
  readonly questionText: string;
}

/** Experiments that exist: who may see them, how far they are, and stopping or resuming them. */
@Injectable()
export class ExperimentsService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly versions: VersionsService,
    private readonly runnables: Runnables,
    private readonly access: DatasetAccess,
    private readonly results: ResultStore,
    private readonly worker: ExperimentWorker,
  ) {}

  async open(scope: Scope, id: number, action: Action = 'read'): Promise<OpenExperiment> {
    const member: Member = await this.resources.member(scope, action);
    const experiment: ExperimentEntity | null = await this.database.read.findOneBy(ExperimentEntity, {
      id,
      namespaceId: member.namespace.id,
    });
    const dataset: Dataset | undefined = await this.store.findById(DATASETS, experiment?.datasetId ?? 0);
    const opened: OpenDataset | undefined = dataset && (await this.access.openFor(member, dataset));
    if (experiment === null || opened === undefined) throw notFound('Experiment not found');
    const { question: questionText } = await this.versions.require(opened.decision, experiment.version);
    return { ...opened, experiment, question: questionOf({ question: questionText }), questionText };
  }

  async get(scope: Scope, id: number): Promise<ExperimentDto> {
    const { experiment, dataset } = await this.open(scope, id);
    return this.view(experiment, dataset);
  }

  async list(scope: Scope, query: ExperimentListQuery): Promise<CursorPage<ExperimentDto>> {
    const { id: namespaceId } = (await this.resources.member(scope, 'read')).namespace;
    const visible: Set<number> = new Set(
      (await this.resources.list(DECISIONS, scope)).map(({ resource }) => resource.id),
    );
    const datasets: Map<number, Dataset> = new Map(
      (await this.store.all(DATASETS, namespaceId))
        .filter(({ name, state }) => visible.has(state.decisionId) && name === (query.dataset ?? name))
        .map((dataset) => [dataset.id, dataset]),
    );
    const found: ExperimentEntity[] = await this.database.read.find(ExperimentEntity, {
      where: { namespaceId, datasetId: In([...datasets.keys()]), id: query.older },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    const { items, nextCursor } = cursorPageOf(found, query);
    return {
      items: await Promise.all(items.map((each) => this.view(each, datasets.get(each.datasetId)!))),
      nextCursor,
    };
  }

  /** Calls that are out are left to end, since they are paid for. */
  async cancel(scope: Scope, id: number): Promise<ExperimentDto> {
    await this.access.change(await this.open(scope, id, 'update'), (transaction) =>
      transaction.update(
        ExperimentEntity,
        { id, state: In([...ACTIVE_STATES]) },
        { state: 'cancelled', endedAt: new Date() },
      ),
    );
    return this.get(scope, id);
  }

  /** Goes on with the caller's access, and asks again about the rows that were unavailable. */
  async resume(scope: Scope, id: number): Promise<ExperimentDto> {
    const opened: OpenExperiment = await this.open(scope, id, 'update');
    const { experiment, decision, questionText: question, user } = opened;
    if (experiment.model === null) throw conflict('Its answers were imported, so there is nothing to run');
    const { model } = await this.runnables.require(decision, {
      question,
      model: experiment.model,
      version: experiment.version,
      runnerId: user.id,
    });

    await this.access.change(opened, async (transaction) => {
      const again: Partial<ExperimentEntity> = {
        state: 'queued',
        runnerId: user.id,
        message: null,
        stalls: 0,
        endedAt: null,
      };
      const { affected } = await transaction.update(
        ExperimentEntity,
        { id, state: Not(In([...ACTIVE_STATES])) },
        again,
      );
      if (affected === 0) return;
      await this.results.retryUnavailable(transaction, id);
      await this.worker.enqueue(transaction, experiment, decision.id, model.id);
    });
    return this.get(scope, id);
  }

  async delete(scope: Scope, id: number): Promise<void> {
    await this.access.change(await this.open(scope, id, 'delete'), (transaction) =>
      transaction.delete(ExperimentEntity, id),
    );
  }

  async view(experiment: ExperimentEntity, { name: dataset, spec }: Dataset): Promise<ExperimentDto> {
    const { id, version, modelName, state, message, startedBy, createdAt, endedAt } = experiment;
    const { counts, reused, costNanos } = await this.results.tally(id);
    const { example: examples, ...others } = counts;
    return {
      id,
      dataset,
      decision: spec.decision,
      version,
      model: modelName,
      imported: experiment.model === null,
      state,
      message,
      progress: { rows: sum(Object.values(counts), (count) => count), ...others, examples, reused },
      cost: dollarsOrNull(costNanos),
      startedBy,
      createdAt,
      endedAt,
    };
  }
}
