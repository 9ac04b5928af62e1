import { Injectable } from '@nestjs/common';
import { type FindOptionsWhere, In } from 'typeorm';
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
import { ResultStore } from './result-store.js';

const QUEUE: string = 'experiments';
/** A model that fails, and does not say for how long, gets waits that double from a second: 63 seconds in all. */
const MAX_STALLS: number = 6;
/** One that has not answered any row yet is more likely to be set up wrongly. */
const MAX_STALLS_AT_START: number = 2;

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
    private readonly results: ResultStore,
  ) {}

  /** Experiments that could ask the same thing wait for each other, so that the later one finds the answers stored. */
  enqueue(
    transaction: Transaction,
    { id, namespaceId }: Pick<ExperimentEntity, 'id' | 'namespaceId'>,
    decisionId: number,
    modelId: number,
  ): Promise<void> {
    const lane: string = `${QUEUE}:${decisionId}:${modelId}`;
    return this.jobs.add(transaction, { queue: QUEUE, subjectId: id, groupId: namespaceId, lane });
  }

  async handle(job: Job, signal: AbortSignal): Promise<void> {
    const experiment: ExperimentEntity | null = await this.database.read.findOneBy(ExperimentEntity, activeOf(job));
    const decision: Decision | undefined = experiment === null ? undefined : await this.decisionOf(experiment);
    if (experiment === null || decision === undefined) return this.jobs.finish(job);
    if (experiment.state === 'queued') await this.database.write(change(job, { state: 'running' }));

    const { id, version, model, runnerId } = experiment;
    const { question } = await this.versions.require(decision, version);
    const variant: Variant = { question, model: model!, version, runnerId };
    const end: TurnEnd = await this.turn.take({ experiment, decision, variant, signal });
    if (await this.results.has(id, 'pending')) return this.scheduleNextTurn(job, experiment, end);
    return this.jobs.finish(job, change(job, { state: 'completed', endedAt: new Date() }));
  }

  giveUp(transaction: Transaction, job: Job): Promise<unknown> {
    const message: string = "The server failed at it several times in a row. The server's log has the fault";
    return change(job, { state: 'failed', message, endedAt: new Date() })(transaction);
  }

  /** Says when an experiment that has rows left gets its next turn, or stops it. */
  private async scheduleNextTurn(
    job: Job,
    experiment: ExperimentEntity,
    { interruption, hasProgressed }: TurnEnd,
  ): Promise<void> {
    const stalls: number = hasProgressed ? 0 : experiment.stalls;
    if (interruption === undefined || interruption.kind === 'cancelled')
      return this.jobs.postpone(job, 0, change(job, { stalls }));
    if (interruption.kind === 'wait') return this.jobs.postpone(job, interruption.waitMs, change(job, { stalls }));

    const { kind, cause } = interruption;
    const mayWork: boolean = kind === 'rate_limited' || (await this.results.has(experiment.id, 'answered'));
    if (kind === 'needs_repair' || stalls >= (mayWork ? MAX_STALLS : MAX_STALLS_AT_START)) {
      const { message, reason } = cause;
      return this.jobs.finish(job, change(job, { state: 'stopped', message, reason, endedAt: new Date() }));
    }
    return this.jobs.postpone(job, 1000 * 2 ** stalls, change(job, { stalls: stalls + 1 }));
  }

  private async decisionOf({ datasetId }: ExperimentEntity): Promise<Decision | undefined> {
    const dataset: Dataset | undefined = await this.store.findById(DATASETS, datasetId);
    return dataset && this.store.findById(DECISIONS, dataset.state.decisionId);
  }
}

function activeOf({ subjectId }: Job): FindOptionsWhere<ExperimentEntity> {
  return { id: subjectId, state: In([...ACTIVE_STATES]) };
}

/** It leaves alone an experiment that has been cancelled or deleted meanwhile. */
function change(job: Job, changes: Partial<ExperimentEntity>): (transaction: Transaction) => Promise<unknown> {
  return (transaction) => transaction.update(ExperimentEntity, activeOf(job), changes);
}
