import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../../platform/database/database.js';
import { Extends } from '../../../platform/extensions.js';
import { JOB_HANDLERS, type JobHandler } from '../../../platform/queue/job-handler.js';
import { JobQueue } from '../../../platform/queue/job-queue.js';
import type { Job } from '../../../platform/queue/job.entity.js';
import { Committer } from '../committer.js';
import { HoldReview, isStale } from './hold-review.js';
import { FIRST_RECHECK_MS, HoldStore } from './hold-store.js';
import { FAULT, type HoldEntity, SET_ASIDE_QUEUE } from './hold.entity.js';

const ASK_AGAIN_MS: number = 20_000;

/** Goes on asking about a held event that fails where others do not. It blocks none of them. */
@Injectable()
@Extends(JOB_HANDLERS)
export class SetAside implements JobHandler {
  readonly queue: string = SET_ASIDE_QUEUE;
  readonly concurrency: number = 64;
  readonly concurrencyInGroup: number = 16;

  constructor(
    private readonly jobs: JobQueue,
    private readonly holds: HoldStore,
    private readonly review: HoldReview,
    private readonly committer: Committer,
  ) {}

  async handle(job: Job, signal: AbortSignal): Promise<void> {
    const hold: HoldEntity | undefined = await this.holds.find(job.subjectId);
    if (hold?.state !== 'set_aside') return this.jobs.finish(job);
    if (isStale(hold))
      return this.jobs.finish(job, (transaction) => this.holds.change(transaction, hold, { state: 'for_person' }));

    const { event, plan, stays } = await this.review.of(hold, signal);
    if (stays === undefined)
      return this.jobs.finish(job, (transaction) => this.committer.commit(transaction, event, plan, hold));
    const { reason, message } = stays;
    const waitMs: number = Math.min(FIRST_RECHECK_MS * 2 ** (hold.tries + 1), ASK_AGAIN_MS);
    return this.jobs.postpone(job, waitMs, (transaction) =>
      this.holds.change(transaction, hold, { reason, message, tries: hold.tries + 1 }),
    );
  }

  async giveUp(transaction: Transaction, job: Job): Promise<void> {
    const hold: HoldEntity | undefined = await this.holds.find(job.subjectId);
    if (hold !== undefined) await this.holds.change(transaction, hold, FAULT);
  }
}
