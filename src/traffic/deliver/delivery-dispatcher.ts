import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Histogram } from 'prom-client';
import { Database, type Transaction } from '../../platform/database/database.js';
import { findRow, updateRow } from '../../platform/database/rows.js';
import { Extensions } from '../../platform/extensions.js';
import { Metrics, type Tally } from '../../platform/metrics/metrics.js';
import { type Attempt, waitAfterFailure } from '../../platform/outbound/attempt.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { Settings } from '../../platform/settings/settings.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Agent, AGENTS } from '../../workbench/agents/agent.js';
import { DaemonsService } from '../../workbench/agents/daemons/daemons.service.js';
import { HeldLinks } from '../../workbench/agents/daemons/held-links.js';
import { HistorySettingsService } from '../../workbench/evaluations/history/history-settings.service.js';
import { DELIVERY_QUEUE, DeliveryEntity } from './delivery.entity.js';
import { REPLY_KEEPER } from './reply-keeper.js';
import { WebhookSender } from './webhook-sender.js';

/** Hands deliveries over, at least once each, and decides what follows a failure. */
@Injectable()
export class DeliveryDispatcher {
  private readonly attempted: Tally;
  private readonly lag: Histogram;

  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly store: ResourceStore,
    private readonly webhooks: WebhookSender,
    private readonly daemons: DaemonsService,
    private readonly historySettings: HistorySettingsService,
    private readonly settings: Settings,
    private readonly extensions: Extensions,
    links: HeldLinks,
    metrics: Metrics,
  ) {
    this.attempted = metrics.tally(
      'verdict_delivery_attempts_total',
      'Delivery attempts, by how they ended',
      'outcome',
    );
    this.lag = metrics.histogram(
      'verdict_delivery_lag_seconds',
      "The time from an event's judgement to the start of the attempt that its agent accepted",
      [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 900, 3600],
    );
    // A daemon that is back gets what has waited for it at once.
    links.onSynced((agentIds) => database.write((transaction) => queue.hasten(transaction, DELIVERY_QUEUE, agentIds)));
    // Each agent is a group with a small share, so that those which hang leave room for the rest.
    queue.register({
      queue: DELIVERY_QUEUE,
      concurrency: 4096,
      concurrencyInGroup: 16,
      handle: (job, signal) => this.dispatch(job, signal),
    });
  }

  private async dispatch(job: Job, signal: AbortSignal): Promise<void> {
    const delivery: DeliveryEntity = (await findRow(this.database.read, DeliveryEntity, job.subjectId))!;
    const startedAt: Date = new Date();
    const attempt: Attempt = await this.attempt(delivery, signal);
    const note = (transaction: Transaction, changes: Partial<DeliveryEntity>): Promise<unknown> =>
      updateRow(transaction, DeliveryEntity, delivery, {
        attempts: delivery.attempts + 1,
        lastAttemptAt: startedAt,
        nextAttemptAt: null,
        ...changes,
      });

    if (attempt.result === 'accepted') {
      this.attempted('delivered');
      this.lag.observe(Math.max(startedAt.getTime() - delivery.createdAt.getTime(), 0) / 1000);
      const { keepsText } = await this.historySettings.of(delivery.namespaceId);
      return this.queue.finish(job, async (transaction) => {
        await note(transaction, {
          status: 'delivered',
          failingSince: null,
          lastError: null,
          ...(!keepsText && { payload: null }),
        });
        if (attempt.reply)
          await this.extensions.of(REPLY_KEEPER)[0]!.add(transaction, delivery, attempt.reply, randomUUID());
      });
    }

    // The time that a command spent at work is no failure, or one lost connection would end any long one.
    const atWorkMs: number = attempt.result === 'away' ? Date.now() - startedAt.getTime() : 0;
    const failingSince: Date = new Date((delivery.failingSince ?? startedAt).getTime() + atWorkMs);
    const failure: Partial<DeliveryEntity> = { failingSince, lastError: attempt.cause };
    const failingForMs: number = Date.now() - failingSince.getTime();
    if (attempt.result === 'refused for good' || failingForMs >= this.settings.VERDICT_DELIVERY_RETRY_MS) {
      this.attempted('dead');
      return this.queue.finish(job, (transaction) => note(transaction, { ...failure, status: 'dead' }));
    }
    this.attempted('retried');
    const waitMs: number = waitAfterFailure(failingForMs, Math.random(), attempt.retryAfterMs);
    return this.queue.postpone(job, waitMs, (transaction) =>
      note(transaction, { ...failure, nextAttemptAt: new Date(Date.now() + waitMs) }),
    );
  }

  private async attempt(delivery: DeliveryEntity, signal: AbortSignal): Promise<Attempt> {
    const agent: Agent | undefined = await this.store.findById(AGENTS, delivery.agentId);
    if (agent === undefined) return { result: 'refused for good', cause: 'The agent has been deleted' };
    if (agent.spec.webhook !== undefined) return this.webhooks.send(agent, agent.spec.webhook.url, delivery, signal);
    if (agent.spec.daemon !== undefined) return this.daemons.deliver(agent, delivery, signal);
    return { result: 'refused for good', cause: 'The agent has neither a webhook nor a daemon' };
  }
}
