import { Injectable } from '@nestjs/common';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { EventLog } from '../intake/event-log.js';
import { EVENT_QUEUE, type EventEntity } from '../intake/event.entity.js';
import { EventJudge, type Ruling } from './event-judge.js';
import { HeldEvents } from './held-events.js';

/** Gives each stored event its one outcome. A burst waits its turn: the deadline starts only here. */
@Injectable()
export class EventWorker {
  constructor(
    private readonly queue: JobQueue,
    private readonly log: EventLog,
    private readonly judge: EventJudge,
    private readonly held: HeldEvents,
  ) {
    queue.register({ queue: EVENT_QUEUE, concurrency: 128, concurrencyInGroup: 32, handle: (job) => this.handle(job) });
  }

  private async handle(job: Job): Promise<void> {
    const event: EventEntity = (await this.log.find(job.subjectId))!;
    const ruling: Ruling = (await this.held.aheadOf(event)) ?? (await this.judge.judge(event));
    await this.queue.finish(job, (transaction) =>
      'store' in ruling ? ruling.store(transaction) : this.held.hold(transaction, event, ruling),
    );
  }
}
