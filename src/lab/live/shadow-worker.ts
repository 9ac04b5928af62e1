import { Injectable, type OnModuleInit } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { JudgementListeners } from '../../traffic/judge/judgement-listeners.js';
import { type Evaluation, EvaluationEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { ShadowJudge } from './shadow-judge.js';
import { ShadowEntity, ShadowResultEntity } from './shadow.entity.js';

export const SHADOW_QUEUE: string = 'shadows';

/** A live event only leaves a job behind. The candidate is asked afterwards, and nothing is delivered for it. */
@Injectable()
export class ShadowWorker implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly listeners: JudgementListeners,
    private readonly history: HistoryService,
    private readonly judge: ShadowJudge,
  ) {}

  onModuleInit(): void {
    this.listeners.register((transaction, evaluation) => this.follow(transaction, evaluation));
    this.queue.register({
      queue: SHADOW_QUEUE,
      concurrency: 4,
      concurrencyInGroup: 1,
      handle: (job, signal) => this.work(job, signal),
    });
  }

  private async follow(transaction: Transaction, { id, namespaceId, binding, steps }: Evaluation): Promise<void> {
    if (steps.length === 0) return;
    const [shadow] = await transaction.query<{ id: number }[]>(
      'SELECT id FROM shadows WHERE namespace_id = ? AND binding = ? AND remaining > 0',
      [namespaceId, binding],
    );
    if (shadow !== undefined)
      await this.queue.add(transaction, { queue: SHADOW_QUEUE, subjectId: id, groupId: shadow.id });
  }

  private async work(job: Job, signal: AbortSignal): Promise<void> {
    const { groupId: shadowId, subjectId: evaluationId } = job;
    const running: object = { id: shadowId, remaining: MoreThan(0) };
    const shadow: ShadowEntity | null = await this.database.read.findOneBy(ShadowEntity, running);
    const found: EvaluationEntity[] = await this.database.read
      .createQueryBuilder(EvaluationEntity, 'e')
      .addSelect('e.input')
      .where({ id: evaluationId })
      .getMany();
    const [live] = await this.history.withSteps(found);
    if (shadow === null || live === undefined) return this.queue.finish(job);

    const result: Partial<ShadowResultEntity> = await this.judge.judge(shadow.candidate, live, signal);
    await this.queue.finish(job, async (transaction) => {
      const { affected } = await transaction.decrement(ShadowEntity, running, 'remaining', 1);
      if (affected === 1) await transaction.insert(ShadowResultEntity, { ...result, shadowId, evaluationId } as object);
    });
  }
}
