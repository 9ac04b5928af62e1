import { Injectable } from '@nestjs/common';
import { In, LessThanOrEqual } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { findRow, insertRow } from '../../platform/database/rows.js';
import { Extends } from '../../platform/extensions.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { PENDING_DELIVERIES, type PendingDeliveries } from '../../workbench/agents/daemons/daemon-links.js';
import { type EventEntity, keyOf } from '../intake/event.entity.js';
import { DELIVERY_QUEUE, DeliveryEntity } from './delivery.entity.js';

export type NewDelivery = Pick<
  DeliveryEntity,
  'publicId' | 'evaluationId' | 'isFromStranger' | 'runtime' | 'historyAfter' | 'historyLimit' | 'payload'
>;

export type UnseenDelivery = Pick<DeliveryEntity, 'id' | 'historyAfter' | 'eventId'>;

/** Deliveries as the event path and the dispatcher use them. What every event runs is written out as SQL. */
@Injectable()
@Extends(PENDING_DELIVERIES)
export class DeliveryStore implements PendingDeliveries {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
  ) {}

  async add(
    transaction: Transaction,
    agent: Agent,
    { id: eventId, conversationKey, threadKey }: EventEntity,
    values: NewDelivery,
  ): Promise<DeliveryEntity> {
    const delivery: DeliveryEntity = await insertRow(transaction, DeliveryEntity, {
      ...values,
      namespaceId: agent.namespaceId,
      agentId: agent.id,
      agent: agent.name,
      eventId,
      conversationKey,
      status: 'pending',
      attempts: 0,
      attemptLog: null,
      retries: null,
      lastAttemptAt: null,
      nextAttemptAt: null,
      lastError: null,
      createdAt: new Date(),
      settledAt: null,
      unseenIn: null,
    });
    await this.enqueue(transaction, delivery, threadKey);
    return delivery;
  }

  /** An agent gets the deliveries of one thread in order. With no thread, this one waits for no other. */
  enqueue(transaction: Transaction, { id, agentId, agent }: DeliveryEntity, threadKey?: string): Promise<void> {
    const lane: string | undefined = threadKey && `agent ${keyOf(0, agent, threadKey)}`;
    return this.jobs.add(transaction, { queue: DELIVERY_QUEUE, subjectId: id, groupId: agentId, lane });
  }

  find(id: number): Promise<DeliveryEntity | undefined> {
    return findRow(this.database.read, DeliveryEntity, id);
  }

  /** The newest event of the conversation for which the agent has a delivery, or 0. */
  async lastEventTo(transaction: Transaction, agent: string, conversationKey: string): Promise<number> {
    const [last] = await transaction.query<{ id: number | null }[]>(
      'SELECT MAX(event_id) AS id FROM deliveries WHERE conversation_key = ? AND agent = ?',
      [conversationKey, agent],
    );
    return last?.id ?? 0;
  }

  /** The agent's earlier deliveries in this conversation that it has not accepted, newest first. */
  unseenBefore({ conversationKey, agent, eventId, historyLimit }: DeliveryEntity): Promise<UnseenDelivery[]> {
    return this.database.query(
      `SELECT id, history_after AS historyAfter, event_id AS eventId FROM deliveries
       WHERE unseen_in = ? AND agent = ? AND event_id < ? ORDER BY event_id DESC LIMIT ?`,
      [conversationKey, agent, eventId, historyLimit],
    );
  }

  /** History reaches only so far back, so older ones than were carried are not offered later either. */
  async markSeenUpTo(
    transaction: Transaction,
    { conversationKey, agent }: DeliveryEntity,
    { eventId }: UnseenDelivery,
  ): Promise<void> {
    await transaction.update(
      DeliveryEntity,
      { unseenIn: conversationKey, agent, eventId: LessThanOrEqual(eventId) },
      { unseenIn: null },
    );
  }

  async agentsServed(eventId: number): Promise<string[]> {
    return (await this.database.read.find(DeliveryEntity, { select: { agent: true }, where: { eventId } })).map(
      ({ agent }) => agent,
    );
  }

  anyUntried(deliveries: readonly DeliveryEntity[]): Promise<boolean> {
    return this.database.read.existsBy(DeliveryEntity, { id: In(deliveries.map(({ id }) => id)), attempts: 0 });
  }

  isPending(publicId: string): Promise<boolean> {
    return this.database.read.existsBy(DeliveryEntity, { publicId, status: 'pending' });
  }
}
