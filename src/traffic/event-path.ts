import { Injectable } from '@nestjs/common';
import { AskLater } from '../gateway/decisions/admission/stored-work.js';
import type { Transaction } from '../platform/database/database.js';
import { updateRow } from '../platform/database/rows.js';
import { Extends } from '../platform/extensions.js';
import { JOB_HANDLERS, type JobHandler } from '../platform/queue/job-handler.js';
import { JobQueue } from '../platform/queue/job-queue.js';
import type { Job } from '../platform/queue/job.entity.js';
import { EventLog } from './intake/event-log.js';
import { EVENT_QUEUE, EventEntity } from './intake/event.entity.js';
import { Committer } from './judge/committer.js';
import { EventLoader } from './judge/event-loader.js';
import { HoldStore } from './judge/holds/hold-store.js';
import { FAULT } from './judge/holds/hold.entity.js';
import { Judge, type JudgeOptions } from './judge/judge.js';
import type { StoredEvent } from './judge/loaded-event.js';
import type { Plan } from './judge/plan.js';

/** An edit during an evaluation has the event judged again, but a stream of edits must not keep it for ever. */
const MAX_ROUNDS: number = 3;

export interface PlannedEvent {
  readonly event: StoredEvent;
  readonly plan: Plan;
}

/** What happens to a stored event: load, judge, commit. Its deliveries and holds then have jobs of their own. */
@Injectable()
@Extends(JOB_HANDLERS)
export class EventPath implements JobHandler {
  readonly queue: string = EVENT_QUEUE;
  readonly concurrency: number = 128;
  readonly concurrencyInGroup: number = 32;

  constructor(
    private readonly jobs: JobQueue,
    private readonly log: EventLog,
    private readonly loader: EventLoader,
    private readonly judge: Judge,
    private readonly committer: Committer,
    private readonly holds: HoldStore,
  ) {}

  async handle(job: Job, signal: AbortSignal): Promise<void> {
    const stored: EventEntity | undefined = await this.log.find(job.subjectId);
    // An edit adds a job even to an event that is still pending, and the first of the two has judged it.
    if (stored?.status !== 'pending') return this.jobs.finish(job);
    try {
      const { event, plan } = await this.plan(() => this.loader.load(stored), { signal, waits: 'in the queue' });
      await this.jobs.finish(job, (transaction) => this.committer.commit(transaction, event, plan, 'pending'));
    } catch (error: unknown) {
      if (!(error instanceof AskLater)) throw error;
      await this.jobs.postpone(job, error.waitMs);
    }
  }

  /** Loads and judges, and does both again if the rules or a question changed while the model was answering. */
  async plan(load: () => Promise<StoredEvent>, options: JudgeOptions): Promise<PlannedEvent> {
    for (let round: number = 1; ; round++) {
      const event: StoredEvent = await load();
      const plan: Plan = await this.judge.plan(event, options);
      if (round === MAX_ROUNDS || !(await this.loader.isOutdated(plan))) return { event, plan };
    }
  }

  /** The event is shown as failed, and waits for a person. Its thread moves on. */
  async giveUp(transaction: Transaction, job: Job): Promise<void> {
    const stored: EventEntity | undefined = await this.log.find(job.subjectId);
    if (stored === undefined) return;
    await this.holds.add(transaction, stored, { ...FAULT, bindingId: null, binding: null, watchers: { agents: [] } });
    await updateRow(transaction, EventEntity, stored, {
      status: 'failed',
      detail: { ...stored.detail, error: FAULT.message },
    });
  }
}
