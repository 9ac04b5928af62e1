import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type FindOptionsSelect, type FindOptionsWhere, In } from 'typeorm';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { insertRow, updateRow } from '../../platform/database/rows.js';
import { conflict, notFound } from '../../platform/errors/api-error.js';
import { Extends } from '../../platform/extensions.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import { type CursorPage, cursorPageOf } from '../../platform/validation/cursor.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { PENDING_DELIVERIES, type PendingDeliveries } from '../../workbench/agents/daemons/daemon-links.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { expiredIds, Retention } from '../../workbench/evaluations/history/retention.js';
import type { DeliveryListQuery } from './delivery.dto.js';
import { DELIVERY_QUEUE, DeliveryEntity } from './delivery.entity.js';

export interface NewDelivery extends Pick<
  DeliveryEntity,
  'eventId' | 'evaluationId' | 'conversationKey' | 'isFromStranger'
> {
  readonly agent: Agent;
  /** An agent gets the deliveries of one thread in order. */
  readonly threadKey: string;
  readonly payloadFor: (publicId: string) => string;
}

const WITHOUT_PAYLOAD: FindOptionsSelect<DeliveryEntity> = Object.fromEntries(
  'id publicId agent eventId evaluationId status attempts lastAttemptAt nextAttemptAt lastError createdAt'
    .split(' ')
    .map((column) => [column, true]),
);

@Injectable()
@Extends(PENDING_DELIVERIES)
export class DeliveriesService implements PendingDeliveries {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly namespaces: NamespacesService,
    private readonly resources: ResourcesService,
    private readonly history: HistoryService,
    retention: Retention,
  ) {
    retention.register(async (transaction, expired) => {
      const ids: number[] = await expiredIds(transaction, DeliveryEntity, expired, {
        status: In(['delivered', 'dead']),
      });
      if (ids.length > 0) await transaction.delete(DeliveryEntity, ids);
      return ids.length;
    });
  }

  async add(
    transaction: Transaction,
    { agent, threadKey, payloadFor, ...origin }: NewDelivery,
  ): Promise<DeliveryEntity> {
    const publicId: string = `msg_${randomUUID().replaceAll('-', '')}`;
    const delivery: DeliveryEntity = await insertRow(transaction, DeliveryEntity, {
      ...origin,
      namespaceId: agent.namespaceId,
      publicId,
      agentId: agent.id,
      agent: agent.name,
      status: 'pending',
      attempts: 0,
      failingSince: null,
      lastAttemptAt: null,
      nextAttemptAt: null,
      lastError: null,
      createdAt: new Date(),
      payload: payloadFor(publicId),
    });
    await this.queue.add(transaction, {
      queue: DELIVERY_QUEUE,
      subjectId: delivery.id,
      groupId: agent.id,
      lane: `agent ${agent.id} ${threadKey}`,
    });
    return delivery;
  }

  async list(scope: Scope, query: DeliveryListQuery): Promise<CursorPage<DeliveryEntity>> {
    const { namespace }: Member = await this.resources.member(scope, 'read');
    const filters: FindOptionsWhere<DeliveryEntity> = Object.fromEntries(
      Object.entries({
        agent: query.agent,
        status: query.status,
        eventId: query.event,
        evaluationId: query.evaluation,
      }).filter(([, value]) => value !== undefined),
    );
    const rows: DeliveryEntity[] = await this.database.read.find(DeliveryEntity, {
      select: WITHOUT_PAYLOAD,
      where: { ...filters, namespaceId: namespace.id, id: query.older },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    return cursorPageOf(rows, query);
  }

  /** The payload quotes its evaluation, so it is shown only to those who may read that. */
  async get(scope: Scope, publicId: string): Promise<DeliveryEntity> {
    const member: Member = await this.resources.member(scope, 'read');
    const delivery: DeliveryEntity = await this.require({ namespaceId: member.namespace.id, publicId });
    const mayRead: boolean = await (
      await this.history.visibleTo(member)
    )
      .andWhere({ id: delivery.evaluationId })
      .getExists();
    return mayRead ? delivery : Object.assign(delivery, { payload: null });
  }

  /** Sends it again under the same id. It has lost its place, so it neither waits for its lane nor holds it up. */
  redeliver({ user, namespace }: Scope, publicId: string): Promise<DeliveryEntity> {
    return this.namespaces.change(user, namespace, 'update', async (transaction, { id: namespaceId }) => {
      const delivery: DeliveryEntity = await this.require({ namespaceId, publicId });
      if (delivery.payload === null)
        throw conflict('This namespace keeps no message text, so there is nothing left to send');
      if (delivery.status === 'pending') {
        await this.queue.hasten(transaction, DELIVERY_QUEUE, [delivery.agentId]);
        return delivery;
      }
      await this.queue.add(transaction, { queue: DELIVERY_QUEUE, subjectId: delivery.id, groupId: delivery.agentId });
      return updateRow(transaction, DeliveryEntity, delivery, { status: 'pending', failingSince: null });
    });
  }

  isPending(publicId: string): Promise<boolean> {
    return this.database.read.existsBy(DeliveryEntity, { publicId, status: 'pending' });
  }

  async require(
    where: { publicId: string } & ({ namespaceId: number } | { agentId: number }),
  ): Promise<DeliveryEntity> {
    const delivery: DeliveryEntity | null = await this.database.read.findOneBy(DeliveryEntity, where);
    if (delivery === null) throw notFound('Delivery not found');
    return delivery;
  }
}
