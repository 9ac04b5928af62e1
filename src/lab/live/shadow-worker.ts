import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { AskLater } from '../../gateway/decisions/admission/stored-work.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { Extends } from '../../platform/extensions.js';
import { JOB_HANDLERS, type JobHandler } from '../../platform/queue/job-handler.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { EVALUATION_LISTENERS, type EvaluationListener } from '../../traffic/judge/committer.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { ShadowJudge } from './shadow-judge.js';
import { ShadowEntity, ShadowResultEntity } from './shadow.entity.js';

export const SHADOW_QUEUE: string = 'shadows';

/** A live event only leaves a job behind. The candidate is asked afterwards, and nothing is delivered for it. */
@Injectable()
@Extends(JOB_HANDLERS)
@Extends(EVALUATION_LISTENERS)
export class ShadowWorker implements JobHandler, EvaluationListener {
  readonly queue: string = SHADOW_QUEUE;
  readonly concurrency: number = 4;
  readonly concurrencyInGroup: number = 1;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
    private readonly history: HistoryService,
    private readonly judge: ShadowJudge,
  ) {}

  async onEvaluation(transaction: Transaction, { id, namespaceId, binding, steps }: Evaluation): Promise<void> {
    if (steps.length === 0) return;
    const shadow: ShadowEntity | null = await transaction.findOne(ShadowEntity, {
      select: { id: true },
      where: { namespaceId, binding: binding!, remaining: MoreThan(0) },
    });
    if (shadow !== null) await this.jobs.add(transaction, { queue: SHADOW_QUEUE, subjectId: id, groupId: shadow.id });
  }

  async handle(job: Job, signal: AbortSignal): Promise<void> {
    const { groupId: shadowId, subjectId: evaluationId } = job;
    const running: object = { id: shadowId, remaining: MoreThan(0) };
    const shadow: ShadowEntity | null = await this.database.read.findOneBy(ShadowEntity, running);
    const live: Evaluation | undefined = shadow === null ? undefined : await this.history.find(evaluationId);
    if (shadow === null || live === undefined) return this.jobs.finish(job);

    try {
      const result: Partial<ShadowResultEntity> = await this.judge.judge(shadow.candidate, live, signal);
      await this.jobs.finish(job, async (transaction) => {
        const { affected } = await transaction.decrement(ShadowEntity, running, 'remaining', 1);
        if (affected === 1)
          await transaction.insert(ShadowResultEntity, { ...result, shadowId, evaluationId } as object);
      });
    } catch (error: unknown) {
      if (!(error instanceof AskLater)) throw error;
      await this.jobs.postpone(job, error.waitMs);
    }
  }
}
