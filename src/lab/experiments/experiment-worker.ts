import { Injectable, type OnModuleInit } from '@nestjs/common';
import { In } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { ResourceStore } from '../../resources/resource-store.js';
import type { Variant } from '../../saved-decisions/decision-access.js';
import { type Decision, DECISIONS } from '../../saved-decisions/decision.js';
import { VersionsService } from '../../saved-decisions/versions/versions.service.js';
import { type Dataset, DATASETS } from '../datasets/dataset.js';
import { ACTIVE_STATES, ExperimentEntity } from './experiment.entity.js';
import { ExperimentTurn, type TurnEnd } from './experiment-turn.js';

const QUEUE: string = 'experiments';

/** Works on experiments a short turn at a time, so that they share the server and a restart loses nothing. */
@Injectable()
export class ExperimentWorker implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly store: ResourceStore,
    private readonly versions: VersionsService,
    private readonly turn: ExperimentTurn,
  ) {}

  onModuleInit(): void {
    this.queue.register({
      queue: QUEUE,
      concurrency: 4,
      concurrencyInGroup: 2,
      handle: (job, signal) => this.work(job, signal),
    });
  }

  /** Experiments that could ask the same thing wait for each other, so that the later one finds the answers stored. */
  enqueue(
    transaction: Transaction,
    { id, namespaceId }: ExperimentEntity,
    decisionId: number,
    modelId: number,
  ): Promise<void> {
    const lane: string = `${QUEUE}:${decisionId}:${modelId}`;
    return this.queue.add(transaction, { queue: QUEUE, subjectId: id, groupId: namespaceId, lane });
  }

  private async work(job: Job, signal: AbortSignal): Promise<void> {
    const active: object = { id: job.subjectId, state: In([...ACTIVE_STATES]) };
    const experiment: ExperimentEntity | null = await this.database.read.findOneBy(ExperimentEntity, active);
    const decision: Decision | undefined = experiment === null ? undefined : await this.decisionOf(experiment);
    if (experiment === null || decision === undefined) return this.queue.finish(job);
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
        return this.queue.finish(job, change({ state: 'completed', endedAt: new Date() }));
      case 'stopped':
        return this.queue.finish(job, change({ state: 'stopped', message: end.message, endedAt: new Date() }));
      case 'paced':
        return this.queue.postpone(job, end.seconds * 1000);
      case 'limited':
        return this.queue.postpone(
          job,
          1000 * 2 ** (end.hasProgressed ? 0 : stalls),
          change({ stalls: end.hasProgressed ? 0 : stalls + 1 }),
        );
      case 'unfinished':
        return this.queue.postpone(job, 0, end.hasProgressed ? change({ stalls: 0 }) : undefined);
    }
  }

  private async decisionOf({ datasetId }: ExperimentEntity): Promise<Decision | undefined> {
    const dataset: Dataset | undefined = await this.store.findById(DATASETS, datasetId);
    return dataset && this.store.findById(DECISIONS, dataset.state.decisionId);
  }
}
