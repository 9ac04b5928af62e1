import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { Extends } from '../../platform/extensions.js';
import { JOB_HANDLERS, type JobHandler } from '../../platform/queue/job-handler.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { Settings } from '../../platform/settings/settings.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ConnectorCalls } from '../../workbench/connectors/connector-calls.js';
import { type Connector, CONNECTORS } from '../../workbench/connectors/connector.js';
import type { Posted, Posting } from '../../workbench/connectors/platform-exchanges.js';
import { MESSAGE_DELETED } from '../../workbench/connectors/platforms/call-failed.js';
import { pauseAfterPost } from '../../workbench/connectors/reply-parts.js';
import { DeliveryEntity } from '../deliver/delivery.entity.js';
import { nextRetry, type Retries, retryLimitsOf } from '../deliver/retry-policy.js';
import { expectEcho, hasComeBack } from '../intake/echoes.js';
import { EventLog } from '../intake/event-log.js';
import { EventEntity } from '../intake/event.entity.js';
import { REPLY_QUEUE } from './replies.service.js';

/** Posts replies to their platform, in order within a thread, and retries them as deliveries are retried. */
@Injectable()
@Extends(JOB_HANDLERS)
export class ReplyPoster implements JobHandler {
  readonly queue: string = REPLY_QUEUE;
  readonly concurrency: number = 256;
  readonly concurrencyInGroup: number = 4;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
    private readonly store: ResourceStore,
    private readonly log: EventLog,
    private readonly platforms: ConnectorCalls,
    private readonly settings: Settings,
  ) {}

  async handle(job: Job, shutdown: AbortSignal): Promise<void> {
    const reply: EventEntity | undefined = await this.log.find(job.subjectId);
    // The pause after its post is over, or it failed with an earlier part.
    if (reply?.status !== 'posting') return this.jobs.finish(job);

    const connector: Connector | undefined = await this.store.findById(CONNECTORS, reply.connectorId);
    if (connector === undefined)
      return this.jobs.finish(job, (transaction) => this.fail(transaction, reply, 'The connector has been deleted'));

    const startedAt: number = performance.now();
    const posting: Posting = await this.post(connector, reply, shutdown);
    if (posting.result === 'accepted') return this.finishPosted(job, reply, posting, pauseAfterPost(connector));

    const retries: Retries | undefined = nextRetry(reply.detail.retries, posting, retryLimitsOf(this.settings), {
      tookMs: performance.now() - startedAt,
    });
    if (retries === undefined)
      return this.jobs.finish(job, (transaction) => this.fail(transaction, reply, posting.cause));
    return this.jobs.postpone(job, retries.waitMs, (transaction) =>
      transaction.update(EventEntity, reply.id, { detail: { error: posting.cause, retries } }),
    );
  }

  async giveUp(transaction: Transaction, job: Job): Promise<void> {
    const reply: EventEntity | null = await transaction.findOneBy(EventEntity, {
      id: job.subjectId,
      status: 'posting',
    });
    if (reply !== null)
      await this.fail(transaction, reply, 'The server failed while posting it. Its log has the cause');
  }

  private async post(connector: Connector, reply: EventEntity, shutdown: AbortSignal): Promise<Posting> {
    // An attempt that seemed to fail may have got through.
    if (hasComeBack(reply)) return { result: 'accepted' };
    const answered: EventEntity | undefined = await this.answeredBy(reply);
    if (answered?.detail.isDeleted) return MESSAGE_DELETED;

    const { id, sender, text } = reply.content.message;
    return this.platforms.post(
      connector,
      { id, to: reply.content, answers: answered?.content, agent: sender.id, text },
      shutdown,
    );
  }

  private async answeredBy({ replyTo }: EventEntity): Promise<EventEntity | undefined> {
    const delivery: Pick<DeliveryEntity, 'eventId'> | null = await this.database.read.findOne(DeliveryEntity, {
      select: { id: true, eventId: true },
      where: { id: replyTo! },
    });
    return delivery === null ? undefined : this.log.find(delivery.eventId);
  }

  /** During a pause the job keeps its place, and so holds back the thread's next reply on every replica. */
  private finishPosted(job: Job, reply: EventEntity, posted: Posted, pauseMs: number): Promise<void> {
    const record = async (transaction: Transaction): Promise<void> => {
      await expectEcho(transaction, reply, posted);
      await this.log.close(transaction, reply, 'posted');
    };
    return pauseMs > 0 ? this.jobs.postpone(job, pauseMs, record) : this.jobs.finish(job, record);
  }

  /** The later parts of a split reply fail with it, since they would be read without what they continue. */
  private async fail(transaction: Transaction, reply: EventEntity, error: string): Promise<void> {
    const { id, replyTo, content } = reply;
    const later: EventEntity[] =
      content.partOf === undefined
        ? []
        : await transaction.findBy(EventEntity, { replyTo: replyTo!, id: MoreThan(id) });
    for (const part of [reply, ...later.filter((each) => each.content.partOf === content.partOf)])
      await this.log.close(transaction, part, 'failed', { detail: { error } });
  }
}
