import { Injectable } from '@nestjs/common';
import { type FindOptionsWhere, In, Not } from 'typeorm';
import type { Question } from '../../gateway/decisions/question.js';
import type { Action } from '../../identity/teams/roles.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { conflict, notFound } from '../../platform/errors/api-error.js';
import { type CursorPage, cursorPageOf } from '../../platform/validation/cursor.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import type { ExplainedUnavailable } from '../../workbench/evaluations/unavailability.js';
import { questionOf } from '../../workbench/library/decision.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { BulkChanges } from '../bulk/bulk-changes.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { type Dataset, DATASETS } from '../datasets/dataset.js';
import { letOthersRun } from '../pages.js';
import { dollarsOrNull } from '../properties.js';
import type { PackedExperiment } from '../reports/scoring.js';
import { RunnableDecisions } from '../runnable-decisions.js';
import { sum } from '../statistics/sums.js';
import { ExperimentWorker } from './experiment-worker.js';
import type { ExperimentDto, ExperimentListQuery } from './experiment.dto.js';
import { ACTIVE_STATES, ExperimentEntity, type ExperimentState } from './experiment.entity.js';
import { ResultStore, type ResultTotals } from './result-store.js';
import { parseResult } from './result.js';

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
    private readonly runnables: RunnableDecisions,
    private readonly access: DatasetAccess,
    private readonly results: ResultStore,
    private readonly worker: ExperimentWorker,
    private readonly bulk: BulkChanges,
  ) {}

  async open(scope: Scope, id: number, action: Action = 'read'): Promise<OpenExperiment> {
    const member: Member = await this.resources.member(scope, action);
    const experiment: ExperimentEntity | null = await this.database.read.findOneBy(ExperimentEntity, {
      id,
      namespaceId: member.namespace.id,
      state: Not('hidden'),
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
    const datasets: Map<number, Dataset> = new Map(
      (await this.access.list(scope))
        .filter(({ resource: { name } }) => name === (query.dataset ?? name))
        .map(({ resource }) => [resource.id, resource]),
    );
    const found: ExperimentEntity[] = await this.database.read.find(ExperimentEntity, {
      where: { namespaceId, datasetId: In([...datasets.keys()]), id: query.older, state: Not('hidden') },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    const { items, nextCursor } = cursorPageOf(found, query);
    const views: ExperimentDto[] = [];
    for (const each of items) views.push(await this.view(each, datasets.get(each.datasetId)!));
    return { items: views, nextCursor };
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

    const ended: FindOptionsWhere<ExperimentEntity> = { id, state: Not(In([...ACTIVE_STATES, 'hidden'])) };
    const retrySome = async (transaction: Transaction): Promise<boolean> =>
      (await transaction.existsBy(ExperimentEntity, ended)) && this.results.retrySome(transaction, id);
    while (await this.access.change(opened, retrySome)) await letOthersRun();

    await this.access.change(opened, async (transaction) => {
      const again: Partial<ExperimentEntity> = {
        state: 'queued',
        runnerId: user.id,
        message: null,
        reason: null,
        stalls: 0,
        endedAt: null,
      };
      const { affected } = await transaction.update(ExperimentEntity, ended, again);
      if (affected !== 0) await this.worker.enqueue(transaction, experiment, decision.id, model.id);
    });
    return this.get(scope, id);
  }

  async delete(scope: Scope, id: number): Promise<void> {
    await this.access.change(await this.open(scope, id, 'delete'), async (transaction) => {
      await transaction.update(ExperimentEntity, id, { state: 'hidden' });
      await this.bulk.discard(transaction, 'experiment', id);
    });
  }

  /** For the lab's threads. */
  async packed({ experiment, dataset, questionText }: OpenExperiment): Promise<PackedExperiment> {
    return {
      question: questionText,
      labelKind: dataset.spec.labels,
      results: await this.results.packed(experiment.id),
    };
  }

  async view(experiment: ExperimentEntity, { name: dataset, spec }: Dataset): Promise<ExperimentDto> {
    const { id, version, modelName, startedBy, createdAt, endedAt } = experiment;
    const { counts, reused, costNanos } = await this.results.totals(id);
    const { example: examples, ...others } = counts;
    return {
      id,
      dataset,
      decision: spec.decision,
      version,
      model: modelName,
      imported: experiment.model === null,
      ...(await this.stateOf(experiment, counts)),
      progress: { rows: sum(Object.values(counts), (count) => count), ...others, examples, reused },
      cost: dollarsOrNull(costNanos === null ? null : costNanos + experiment.deletedRowsCostNanos),
      startedBy,
      createdAt,
      endedAt,
    };
  }

  /** A run whose every row failed has failed too. That is worked out here, so that it stays true when rows are deleted. */
  private async stateOf(
    { id, state, message, reason }: ExperimentEntity,
    { answered, refused, unavailable }: ResultTotals['counts'],
  ): Promise<Pick<ExperimentDto, 'state' | 'failed' | 'message' | 'reason'>> {
    if (state === 'failed') return { state: 'stopped', failed: true, message, reason };
    const hasOnlyFailures: boolean = unavailable > 0 && answered + refused === 0;
    if (state !== 'completed' || !hasOnlyFailures) {
      return { state: state as ExperimentState, failed: state === 'stopped' && hasOnlyFailures, message, reason };
    }
    const [first] = (await this.results.page(id, 'unavailable', 0, 1)).map(parseResult);
    const cause: ExplainedUnavailable | undefined = first?.result?.type === 'unavailable' ? first.result : undefined;
    return {
      state: 'stopped',
      failed: true,
      message: cause === undefined ? 'Every row failed' : `Every row failed: ${cause.message}`,
      reason: cause?.reason ?? null,
    };
  }
}
