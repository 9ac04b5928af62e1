import { Injectable } from '@nestjs/common';
import { waitAfterFailure } from '../../agents/deliveries/attempt.js';
import type { Transaction } from '../../platform/database/database.js';
import { updateRow } from '../../platform/database/rows.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { Settings } from '../../platform/settings/settings.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ConnectorPort, CONNECTORS, type Posting, type RoutedConnector } from '../connector-port.js';
import { EventLog, keyOf } from '../events/event-log.js';
import { EventEntity } from '../events/event.entity.js';
import { REPLY_QUEUE } from './replies.service.js';

const TIMEOUT_MS: number = 15_000;

/** Posts replies to their platform, in order within a thread, with the same patience as a delivery. */
@Injectable()
export class ReplyPoster {
  constructor(
    private readonly queue: JobQueue,
    private readonly store: ResourceStore,
    private readonly log: EventLog,
    private readonly port: ConnectorPort,
    private readonly settings: Settings,
  ) {
    queue.register({
      queue: REPLY_QUEUE,
      concurrency: 256,
      concurrencyInGroup: 4,
      handle: (job, signal) => this.handle(job, signal),
    });
  }

  private async handle(job: Job, shutdown: AbortSignal): Promise<void> {
    const reply: EventEntity = (await this.log.find(job.subjectId))!;
    const posting: Posting = await this.post(reply, shutdown);
    if (posting.result === 'accepted')
      return this.queue.finish(job, (transaction) => this.posted(transaction, reply, posting));

    const failure: Partial<EventEntity> = { detail: { error: posting.cause } };
    const ageMs: number = Date.now() - reply.createdAt.getTime();
    if (posting.result === 'refused for good' || ageMs >= this.settings.VERDICT_DELIVERY_RETRY_MS) {
      return this.queue.finish(job, (transaction) => this.log.close(transaction, reply, 'failed', failure));
    }
    const waitMs: number = waitAfterFailure(ageMs, Math.random(), posting.retryAfterMs);
    return this.queue.postpone(job, waitMs, (transaction) => updateRow(transaction, EventEntity, reply, failure));
  }

  private async post({ connectorId, content }: EventEntity, shutdown: AbortSignal): Promise<Posting> {
    const connector: RoutedConnector | undefined = await this.store.findById(CONNECTORS, connectorId);
    if (connector === undefined) return { result: 'refused for good', cause: 'The connector has been deleted' };
    const { id, sender, text } = content.message;
    const signal: AbortSignal = AbortSignal.any([shutdown, AbortSignal.timeout(TIMEOUT_MS)]);
    return this.port.calls.post(connector, { id, to: content, agent: sender.id, text }, signal);
  }

  /** The platform sends the post back as an event. Taking its identity makes that a duplicate, so history holds it once. */
  private async posted(
    transaction: Transaction,
    reply: EventEntity,
    posting: Posting & { result: 'accepted' },
  ): Promise<void> {
    const { entry } = reply;
    await this.log.close(
      transaction,
      reply,
      'posted',
      entry && posting.messageId ? { entry: { ...entry, id: posting.messageId } } : {},
    );
    if (posting.identity === undefined) return;

    const identity: string = keyOf(reply.connectorId, posting.identity);
    const { affected: hadComeBack } = await transaction.update(EventEntity, { identity }, { entry: null });
    if (!hadComeBack) await transaction.update(EventEntity, reply.id, { identity });
  }
}
