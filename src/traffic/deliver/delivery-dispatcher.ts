import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import { updateRow } from '../../platform/database/rows.js';
import { Extends, Extensions } from '../../platform/extensions.js';
import { JsonText, stringifyJson } from '../../platform/json/json-text.js';
import { type Attempt, type FailedAttempt, LONGEST_REQUESTED_WAIT_MS } from '../../platform/outbound/attempt.js';
import { JOB_HANDLERS, type JobHandler } from '../../platform/queue/job-handler.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { Settings } from '../../platform/settings/settings.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Agent, AGENTS } from '../../workbench/agents/agent.js';
import { DaemonsService } from '../../workbench/agents/daemons/daemons.service.js';
import { SYNC_LISTENERS, type SyncListener } from '../../workbench/agents/daemons/held-links.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import { HistorySettingsService } from '../../workbench/evaluations/history/history-settings.service.js';
import { ConversationHistory, type EventRange } from '../intake/conversation-history.js';
import { withAttempt } from './attempt-log.js';
import { DeliveryMetrics } from './delivery-metrics.js';
import { DeliveryStore, type UnseenDelivery } from './delivery-store.js';
import { DELIVERY_QUEUE, DeliveryEntity } from './delivery.entity.js';
import { REPLY_KEEPER } from './reply-keeper.js';
import { nextRetry, type Retries, retryLimitsOf } from './retry-policy.js';
import { WebhookSender } from './webhook-sender.js';

/** While an agent is away, about this many of its deliveries are tried each minute, however many are waiting. */
const TRIES_A_MINUTE: number = 100;
const MINUTE_MS: number = 60_000;

/** Hands deliveries over, at least once each, and decides what follows a failure. */
@Injectable()
@Extends(JOB_HANDLERS)
@Extends(SYNC_LISTENERS)
export class DeliveryDispatcher implements JobHandler, SyncListener {
  readonly queue: string = DELIVERY_QUEUE;
  readonly concurrency: number = 4096;
  /** Each agent is a group with a small share, so that those which hang leave room for the rest. */
  readonly concurrencyInGroup: number = 16;

  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
    private readonly store: ResourceStore,
    private readonly deliveries: DeliveryStore,
    private readonly history: ConversationHistory,
    private readonly webhooks: WebhookSender,
    private readonly daemons: DaemonsService,
    private readonly historySettings: HistorySettingsService,
    private readonly metrics: DeliveryMetrics,
    private readonly extensions: Extensions,
    private readonly settings: Settings,
  ) {}

  async handle(job: Job, signal: AbortSignal): Promise<void> {
    const delivery: DeliveryEntity = (await this.deliveries.find(job.subjectId))!;
    const unseen: UnseenDelivery[] = await this.deliveries.unseenBefore(delivery);
    const payload: string = unseen.length === 0 ? delivery.payload! : await this.payloadWith(unseen, delivery);

    const [lastAttemptAt, startedAt] = [new Date(), performance.now()];
    const attempt: Attempt = await this.attempt(delivery, payload, signal);
    const noted: Partial<DeliveryEntity> = {
      attempts: delivery.attempts + 1,
      attemptLog: withAttempt(delivery.attemptLog ?? [], attempt, lastAttemptAt),
      lastAttemptAt,
      nextAttemptAt: null,
    };
    if (attempt.result !== 'accepted') return this.failed(job, delivery, noted, attempt, performance.now() - startedAt);

    this.metrics.delivered(lastAttemptAt.getTime() - delivery.createdAt.getTime());
    const { keepsText } = await this.historySettings.of(delivery.namespaceId);
    const sent: Partial<DeliveryEntity> = { payload: keepsText ? (unseen.length > 0 ? payload : undefined) : null };
    return this.jobs.finish(job, async (transaction) => {
      await updateRow(transaction, DeliveryEntity, delivery, {
        ...noted,
        ...sent,
        status: 'delivered',
        settledAt: new Date(),
        retries: null,
        lastError: null,
        unseenIn: null,
      });
      if (unseen.length > 0) await this.deliveries.markSeenUpTo(transaction, delivery, unseen[0]!);
      // The agent is back, so a backlog that was spread thin need wait no longer. Waits that it asked for are shorter.
      if ((delivery.retries?.awayMs ?? 0) >= MINUTE_MS)
        await this.jobs.hasten(transaction, DELIVERY_QUEUE, [job.groupId], LONGEST_REQUESTED_WAIT_MS);
      if (attempt.reply)
        await this.extensions.of(REPLY_KEEPER)[0]!.add(transaction, delivery, attempt.reply, randomUUID());
    });
  }

  giveUp(transaction: Transaction, { subjectId }: Job): Promise<unknown> {
    const lastError: string = 'The server failed three times to send it or to store the result. Its log has the cause';
    return transaction.update(DeliveryEntity, subjectId, {
      status: 'dead',
      lastError,
      nextAttemptAt: null,
      unseenIn: () => 'conversation_key',
    });
  }

  /** A daemon that is back gets what has waited for it at once. */
  onSynced(agentIds: readonly number[]): Promise<void> {
    return this.database.write((transaction) => this.jobs.hasten(transaction, DELIVERY_QUEUE, agentIds));
  }

  private async attempt(
    { namespaceId, agent: name, publicId, isFromStranger, attempts, retries }: DeliveryEntity,
    payload: string,
    signal: AbortSignal,
  ): Promise<Attempt> {
    const refused = (cause: string): Attempt => ({ result: 'refused for good', cause });
    const agent: Agent | undefined = await this.store.find(AGENTS, namespaceId, name);
    if (agent === undefined) return refused('The agent has been deleted');
    if (agent.spec.webhook !== undefined) return this.webhooks.send(agent, publicId, payload, signal);
    if (agent.spec.daemon === undefined) return refused('The agent has neither a webhook nor a daemon');
    // Judging has checked this too, but the agent may have moved to a daemon since.
    if (isFromStranger) return refused("A stranger's event may not start a command");
    const run: number = attempts - (retries?.awayInARow ?? 0);
    return this.daemons.deliver(agent, { deliveryId: publicId, run, payload }, signal);
  }

  private async failed(
    job: Job,
    delivery: DeliveryEntity,
    noted: Partial<DeliveryEntity>,
    attempt: FailedAttempt,
    tookMs: number,
  ): Promise<void> {
    const note =
      (changes: Partial<DeliveryEntity>) =>
      (transaction: Transaction): Promise<unknown> =>
        updateRow(transaction, DeliveryEntity, delivery, {
          ...noted,
          lastError: attempt.cause,
          unseenIn: delivery.attempts === 0 ? delivery.conversationKey : undefined,
          ...changes,
        });
    const next: Retries | undefined = nextRetry(delivery.retries ?? undefined, attempt, retryLimitsOf(this.settings), {
      tookMs,
    });
    this.metrics.failed(next === undefined ? 'dead' : 'retried');
    if (next === undefined) return this.jobs.finish(job, note({ status: 'dead', retries: null }));

    const isLongAway: boolean = next.result === 'away' && next.awayMs >= MINUTE_MS;
    const spreadMs: number = isLongAway
      ? Math.floor((await this.jobs.countWaiting(job)) / TRIES_A_MINUTE) * 2 * MINUTE_MS * Math.random()
      : 0;
    const waitMs: number = Math.round(next.waitMs + spreadMs);
    return this.jobs.postpone(
      job,
      waitMs,
      note({ retries: { ...next, waitMs }, nextAttemptAt: new Date(Date.now() + waitMs) }),
    );
  }

  /** Only an accepted delivery counts as seen, so this one's history also gets the messages of those that were not. */
  private async payloadWith(unseen: readonly UnseenDelivery[], delivery: DeliveryEntity): Promise<string> {
    const { agent, conversationKey, historyLimit, historyAfter, eventId } = delivery;
    const spans: EventRange[] = [
      [historyAfter, eventId - 1],
      ...unseen.map((each): EventRange => [each.historyAfter, each.eventId]),
    ];
    return withHistory(
      delivery.payload!,
      await this.history.forAgent(this.database.read, agent, conversationKey, spans, historyLimit),
    );
  }
}

function withHistory(payload: string, history: readonly HistoryEntry[]): string {
  const body: Map<string, JsonText> = new Map(JsonText.parse(payload).members());
  return stringifyJson(
    new Map<string, unknown>(body).set(
      'data',
      new Map<string, unknown>(body.get('data')!.members()).set('history', history),
    ),
  );
}
