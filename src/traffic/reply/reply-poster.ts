import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../platform/database/database.js';
import { updateRow } from '../../platform/database/rows.js';
import { Extends } from '../../platform/extensions.js';
import { attemptOverHttp, waitAfterFailure } from '../../platform/outbound/attempt.js';
import { JOB_HANDLERS, type JobHandler } from '../../platform/queue/job-handler.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { Settings } from '../../platform/settings/settings.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ConnectorCalls } from '../../workbench/connectors/connector-calls.js';
import { type Connector, CONNECTORS } from '../../workbench/connectors/connector.js';
import type { Posted, Posting } from '../../workbench/connectors/platform-exchanges.js';
import { expectEcho, hasComeBack } from '../intake/echoes.js';
import { EventLog } from '../intake/event-log.js';
import { EventEntity } from '../intake/event.entity.js';
import { REPLY_QUEUE } from './replies.service.js';

/** Posts replies to their platform, in order within a thread, with the same patience as a delivery. */
@Injectable()
@Extends(JOB_HANDLERS)
export class ReplyPoster implements JobHandler {
  readonly queue: string = REPLY_QUEUE;
  readonly concurrency: number = 256;
  readonly concurrencyInGroup: number = 4;

  constructor(
    private readonly jobs: JobQueue,
    private readonly store: ResourceStore,
    private readonly log: EventLog,
    private readonly platforms: ConnectorCalls,
    private readonly settings: Settings,
  ) {}

  async handle(job: Job, shutdown: AbortSignal): Promise<void> {
    const reply: EventEntity = (await this.log.find(job.subjectId))!;
    const posting: Posting = await this.post(reply, shutdown);
    if (posting.result === 'accepted')
      return this.jobs.finish(job, (transaction) => this.posted(transaction, reply, posting));

    const failure: Partial<EventEntity> = { detail: { error: posting.cause } };
    const ageMs: number = Date.now() - reply.createdAt.getTime();
    if (posting.result === 'refused for good' || ageMs >= this.settings.VERDICT_DELIVERY_RETRY_MS) {
      return this.jobs.finish(job, (transaction) => this.log.close(transaction, reply, 'failed', failure));
    }
    const waitMs: number = waitAfterFailure(ageMs, Math.random(), posting.retryAfterMs);
    return this.jobs.postpone(job, waitMs, (transaction) => updateRow(transaction, EventEntity, reply, failure));
  }

  async giveUp(transaction: Transaction, job: Job): Promise<void> {
    const reply: EventEntity | null = await transaction.findOneBy(EventEntity, { id: job.subjectId });
    const error: string = "The server failed while posting it. The server's log has the cause";
    if (reply !== null) await this.log.close(transaction, reply, 'failed', { detail: { error } });
  }

  private async post(reply: EventEntity, shutdown: AbortSignal): Promise<Posting> {
    // An attempt that seemed to fail may have got through.
    if (hasComeBack(reply)) return { result: 'accepted' };
    const connector: Connector | undefined = await this.store.findById(CONNECTORS, reply.connectorId);
    if (connector === undefined) return { result: 'refused for good', cause: 'The connector has been deleted' };

    const { id, sender, text } = reply.content.message;
    return attemptOverHttp(shutdown, (signal) =>
      this.platforms.post(connector, { id, to: reply.content, agent: sender.id, text }, signal),
    );
  }

  private async posted(transaction: Transaction, reply: EventEntity, posted: Posted): Promise<void> {
    await expectEcho(transaction, reply, posted);
    await this.log.close(transaction, reply, 'posted');
  }
}
