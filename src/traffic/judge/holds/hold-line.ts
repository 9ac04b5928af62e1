import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../../platform/database/database.js';
import { Extends } from '../../../platform/extensions.js';
import { JOB_HANDLERS, type JobHandler } from '../../../platform/queue/job-handler.js';
import { JobQueue } from '../../../platform/queue/job-queue.js';
import type { Job } from '../../../platform/queue/job.entity.js';
import { DeliveryStore } from '../../deliver/delivery-store.js';
import type { DeliveryEntity } from '../../deliver/delivery.entity.js';
import { Committer } from '../committer.js';
import { mayPass } from './hold-reason.js';
import { HoldReview, isStale, type Review } from './hold-review.js';
import { FIRST_RECHECK_MS, HoldStore } from './hold-store.js';
import { FAULT, HELD_QUEUE, type HoldEntity } from './hold.entity.js';

/** How many are judged side by side once the first has got through. Their plans are still committed in order. */
const WINDOW: number = 32;

/** A repair can come from many sides, such as a role, a whitelist or a daemon, so the head of the line just looks again. */
const LONGEST_LOOK_MS: number = 3000;

/** The same where each look asks a model or a code host. */
const LONGEST_ASK_MS: number = 10_000;

/** After this many tries, a later event is asked about too, to learn whether the fault is the head's own. */
const TRIES_BEFORE_DOUBT: number = 2;

/** The most that one run waits for agents in all, so that a slow one cannot keep the line from emptying. */
const AGENTS_WAIT_MS: number = 5000;

/** Judges a binding's held events again, oldest first, for as long as they get through. */
@Injectable()
@Extends(JOB_HANDLERS)
export class HoldLine implements JobHandler {
  readonly queue: string = HELD_QUEUE;
  readonly concurrency: number = 64;
  readonly concurrencyInGroup: number = 16;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
    private readonly holds: HoldStore,
    private readonly review: HoldReview,
    private readonly committer: Committer,
    private readonly deliveries: DeliveryStore,
  ) {}

  async handle(job: Job, signal: AbortSignal): Promise<void> {
    let agentsWaitMs: number = AGENTS_WAIT_MS;
    for (let size: number = 1; ; size = WINDOW) {
      const front: HoldEntity[] = await this.frontOf(job.subjectId, size);
      if (front.length === 0) return this.jobs.finish(job);

      signal.throwIfAborted();
      const reviews: Map<HoldEntity, Promise<Review>> = new Map();
      for (const [index, hold] of front.entries()) {
        this.startReviews(front.slice(index), reviews, signal);
        let review: Review = await reviews.get(hold)!;
        reviews.delete(hold);
        if (review.stays !== undefined) {
          if (!(await this.othersGetThrough(review, [...reviews.values()], signal))) return this.wait(job, review);
          // The repair may have come between the two.
          review = await this.review.of(review.hold, signal);
          if (review.stays !== undefined && !mayPass(review.stays)) return this.wait(job, review);
        }
        agentsWaitMs -= await this.untilOffered(await this.takeOut(review), agentsWaitMs);
      }
    }
  }

  /** The head is left to a person, and the line goes on. */
  async giveUp(transaction: Transaction, { subjectId: bindingId }: Job): Promise<void> {
    const [head] = await this.holds.frontOfLine(bindingId, 1);
    if (head === undefined) return;
    await this.holds.change(transaction, head, FAULT);
    await this.holds.schedule(transaction, head);
  }

  private async frontOf(bindingId: number, size: number): Promise<HoldEntity[]> {
    const front: HoldEntity[] = await this.holds.frontOfLine(bindingId, size);
    if (!front.some(isStale)) return front;
    await this.holds.expire(bindingId);
    return this.holds.frontOfLine(bindingId, size);
  }

  /** Only for each thread's first message, since the next must learn what became of that one. */
  private startReviews(holds: HoldEntity[], reviews: Map<HoldEntity, Promise<Review>>, signal: AbortSignal): void {
    for (const hold of holds) {
      if (reviews.has(hold) || holds.find(({ threadKey }) => threadKey === hold.threadKey) !== hold) continue;
      reviews.set(hold, this.review.of(hold, signal));
      // One that rejects is thrown in its turn.
      reviews.get(hold)!.catch(() => undefined);
    }
  }

  /** Whether a later event gets the answer that this one does not. Then one message must not block the rest. */
  private async othersGetThrough(
    { hold, stays }: Review,
    later: Promise<Review>[],
    signal: AbortSignal,
  ): Promise<boolean> {
    if (!mayPass(stays!)) return false;
    const getsThrough = ({ plan }: Review): boolean =>
      plan.evaluations.some(
        ({ action, record }) =>
          action.failure === undefined && (stays!.reason !== 'unavailable' || record.asked !== undefined),
      );
    if (later.length > 0) return (await Promise.all(later)).some(getsThrough);

    const other: HoldEntity | undefined =
      hold.tries < TRIES_BEFORE_DOUBT ? undefined : await this.holds.leastTriedBehind(hold);
    if (other === undefined) return false;
    await this.database.write(
      (transaction) => this.holds.change(transaction, other, { tries: other.tries + 1 }),
      'unsynced',
    );
    return getsThrough(await this.review.of(other, signal));
  }

  private wait(job: Job, { hold, stays }: Review): Promise<void> {
    const { reason, message } = stays!;
    // A new cause starts the count afresh, so the first asks after a repair are quick.
    const tries: number = reason === hold.reason ? hold.tries + 1 : 1;
    const waitMs: number = Math.min(FIRST_RECHECK_MS * 2 ** tries, mayPass(stays!) ? LONGEST_ASK_MS : LONGEST_LOOK_MS);
    return this.jobs.postpone(job, waitMs, (transaction) =>
      this.holds.change(transaction, hold, { reason, message, tries }),
    );
  }

  /** Commits its plan, or sets it aside if it still has no answer. */
  private async takeOut({ hold, event, plan, stays }: Review): Promise<DeliveryEntity[]> {
    const made: DeliveryEntity[] | undefined = await this.database.write(async (transaction) => {
      if (stays === undefined) return this.committer.commit(transaction, event, plan, hold);
      await this.holds.change(transaction, hold, { state: 'set_aside', reason: stays.reason, message: stays.message });
      return [];
    }, 'grouped');
    return made ?? [];
  }

  /** Threads are delivered side by side, so without this a backlog would reach an agent shuffled. Says how long it took. */
  private async untilOffered(made: readonly DeliveryEntity[], limitMs: number): Promise<number> {
    const startedAt: number = performance.now();
    const waitedMs = (): number => performance.now() - startedAt;
    while (made.length > 0 && waitedMs() < limitMs && (await this.deliveries.anyUntried(made))) await setTimeout(5);
    return waitedMs();
  }
}
