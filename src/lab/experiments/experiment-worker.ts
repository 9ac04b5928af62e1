import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { Extends } from '../../platform/extensions.js';
import { JOB_HANDLERS, type JobHandler } from '../../platform/queue/job-handler.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { Variant } from '../../workbench/library/decision-access.js';
import { type Decision, DECISIONS } from '../../workbench/library/decision.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { type Dataset, DATASETS } from '../datasets/dataset.js';
import { ExperimentTurn, type TurnEnd } from './experiment-turn.js';
import { ACTIVE_STATES, ExperimentEntity } from './experiment.entity.js';

const QUEUE: string = 'experiments';

/** Works on experiments a short turn at a time, so that they share the server and a restart loses nothing. */
@Injectable()
@Extends(JOB_HANDLERS)
export class ExperimentWorker implements JobHandler {
  readonly queue: string = QUEUE;
  readonly concurrency: number = 4;
  readonly concurrencyInGroup: number = 2;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
    private readonly store: ResourceStore,
    private readonly versions: VersionsService,
    private readonly turn: ExperimentTurn,
  ) {}

  /** Experiments that could ask the same thing wait for each other, so that the later one finds the answers stored. */
  enqueue(
    transaction: Transaction,
    { id, namespaceId }: ExperimentEntity,
    decisionId: number,
    modelId: number,
  ): Promise<void> {
    const lane: string = `${QUEUE}:${decisionId}:${modelId}`;
    return this.jobs.add(transaction, { queue: QUEUE, subjectId: id, groupId: namespaceId, lane });
  }

  async handle(job: Job, signal: AbortSignal): Promise<void> {
    const active: object = { id: job.subjectId, state: In([...ACTIVE_STATES]) };
    const experiment: ExperimentEntity | null = await this.database.read.findOneBy(ExperimentEntity, active);
    const decision: Decision | undefined = experiment === null ? undefined : await this.decisionOf(experiment);
    if (experiment === null || decision === undefined) return this.jobs.finish(job);
    const change =
      (changes: Partial<ExperimentEntity>) =>
      (transaction: Transaction): Promise<unknown> =>
        transaction.update(ExperimentEntity, active, changes);
    if (experiment.state === 'queued') await this.database.write(change({ state: 'running' }));

    const { version, model, runnerId, stalls } = experiment;
    const variant: Variant = {
      question: (await this.versions.require(decision, version)).question,
      model: model!,
      version,
      runnerId,
    };
    const end: TurnEnd = await this.turn.take({ experiment, decision, variant, signal });
    switch (end.kind) {
      case 'completed':
        return this.jobs.finish(job, change({ state: 'completed', endedAt: new Date() }));
      case 'stopped':
        return this.jobs.finish(job, change({ state: 'stopped', message: end.message, endedAt: new Date() }));
      case 'paced':
        return this.jobs.postpone(job, end.seconds * 1000);
      case 'limited':
        return this.jobs.postpone(
          job,
          1000 * 2 ** (end.hasProgressed ? 0 : stalls),
          change({ stalls: end.hasProgressed ? 0 : stalls + 1 }),
        );
      case 'unfinished':
        return this.jobs.postpone(job, 0, end.hasProgressed ? change({ stalls: 0 }) : undefined);
    }
  }

  private async decisionOf({ datasetId }: ExperimentEntity): Promise<Decision | undefined> {
    const dataset: Dataset | undefined = await this.store.findById(DATASETS, datasetId);
    return dataset && this.store.findById(DECISIONS, dataset.state.decisionId);
  }
}
