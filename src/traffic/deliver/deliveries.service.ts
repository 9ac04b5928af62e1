import { Injectable } from '@nestjs/common';
import { type FindOperator, type FindOptionsSelect, type FindOptionsWhere, In, MoreThan } from 'typeorm';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import { Database, type Reader, type Transaction } from '../../platform/database/database.js';
import { updateRow } from '../../platform/database/rows.js';
import { conflict, notFound } from '../../platform/errors/api-error.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import { type CursorPage, cursorPageOf } from '../../platform/validation/cursor.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { HistorySettingsService } from '../../workbench/evaluations/history/history-settings.service.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { type BulkResultDto, inBulk, requireChoice } from '../bulk.js';
import { EventEntity } from '../intake/event.entity.js';
import { DeliveryStore } from './delivery-store.js';
import { DeliveryViews } from './delivery-views.js';
import type { DeadLetterSelectionDto, DeliveryDto, DeliveryListQuery } from './delivery.dto.js';
import { DELIVERY_QUEUE, DeliveryEntity } from './delivery.entity.js';

const WITHOUT_PAYLOAD: FindOptionsSelect<DeliveryEntity> = Object.fromEntries(
  'id publicId agent eventId evaluationId runtime status attempts lastAttemptAt nextAttemptAt lastError createdAt'
    .split(' ')
    .map((column) => [column, true]),
);

const PAGE: number = 100;

/** Deliveries, as a team's members see and resend them. */
@Injectable()
export class DeliveriesService {
  constructor(
    private readonly database: Database,
    private readonly jobs: JobQueue,
    private readonly namespaces: NamespacesService,
    private readonly resources: ResourcesService,
    private readonly history: HistoryService,
    private readonly historySettings: HistorySettingsService,
    private readonly store: DeliveryStore,
    private readonly views: DeliveryViews,
  ) {}

  async list(scope: Scope, query: DeliveryListQuery): Promise<CursorPage<DeliveryDto>> {
    const member: Member = await this.resources.member(scope, 'read');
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
      where: { ...filters, namespaceId: member.namespace.id, id: query.older },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    const { items, nextCursor } = cursorPageOf(rows, query);
    return { items: await this.views.of(member, items), nextCursor };
  }

  /** The payload quotes its evaluation, so it is shown only to those who may read that. */
  async get(scope: Scope, publicId: string): Promise<DeliveryEntity> {
    const member: Member = await this.resources.member(scope, 'read');
    const delivery: DeliveryEntity = await this.require({ namespaceId: member.namespace.id, publicId });
    const mayRead: boolean =
      member.namespace.role === 'Owner' ||
      (await (await this.history.visibleTo(member)).andWhere({ id: delivery.evaluationId }).getExists());
    return mayRead ? delivery : Object.assign(delivery, { payload: null });
  }

  /** Sends it again under the same id. It has lost its place, so it neither waits for its lane nor holds it up. */
  redeliver({ user, namespace }: Scope, publicId: string): Promise<DeliveryEntity> {
    return this.namespaces.change(user, namespace, 'update', async (transaction, { id: namespaceId }) => {
      const delivery: DeliveryEntity = await this.require({ namespaceId, publicId });
      if (delivery.payload === null)
        throw conflict('This namespace keeps no message text, so there is nothing left to send', 'no_text');
      if (delivery.status === 'pending') {
        await this.jobs.hasten(transaction, DELIVERY_QUEUE, [delivery.agentId]);
        return delivery;
      }
      return this.sendAgain(transaction, delivery);
    });
  }

  /** They are sent in their order, behind whatever their threads have waiting. */
  redeliverDead(scope: Scope, selection: DeadLetterSelectionDto): Promise<BulkResultDto> {
    return this.forEachDead(scope, selection, async (transaction, delivery) => {
      const event: EventEntity | null = await transaction.findOne(EventEntity, {
        select: { id: true, threadKey: true },
        where: { id: delivery.eventId },
      });
      await this.sendAgain(transaction, delivery, event?.threadKey);
    });
  }

  /** They stay in the list until retention prunes them. */
  async dismissDead(scope: Scope, selection: DeadLetterSelectionDto): Promise<BulkResultDto> {
    const { keepsText } = await this.historySettings.get(scope);
    return this.forEachDead(scope, selection, (transaction, delivery) =>
      updateRow(transaction, DeliveryEntity, delivery, {
        status: 'dismissed',
        settledAt: new Date(),
        payload: keepsText ? undefined : null,
      }),
    );
  }

  async require(where: { publicId: string; namespaceId: number; agent?: string }): Promise<DeliveryEntity> {
    const delivery: DeliveryEntity | null = await this.database.read.findOneBy(DeliveryEntity, where);
    if (delivery === null) throw notFound('Delivery not found');
    return delivery;
  }

  private async sendAgain(
    transaction: Transaction,
    delivery: DeliveryEntity,
    threadKey?: string,
  ): Promise<DeliveryEntity> {
    await this.store.enqueue(transaction, delivery, threadKey);
    return updateRow(transaction, DeliveryEntity, delivery, { status: 'pending', retries: null, settledAt: null });
  }

  private async forEachDead(
    scope: Scope,
    selection: DeadLetterSelectionDto,
    act: (transaction: Transaction, delivery: DeliveryEntity) => Promise<unknown>,
  ): Promise<BulkResultDto> {
    const { namespace } = await this.resources.member(scope, 'update');
    const { ids, agent } = selection;
    requireChoice(selection, { ids, agent });
    const dead = (reader: Reader, id: FindOperator<number>): Promise<DeliveryEntity[]> =>
      reader.find(DeliveryEntity, {
        select: { id: true, agentId: true, agent: true, eventId: true },
        where: {
          namespaceId: namespace.id,
          status: 'dead',
          id,
          ...(ids && { publicId: In(ids) }),
          ...(agent && { agent }),
        },
        order: { id: 'ASC' },
        take: PAGE,
      });
    return inBulk<DeliveryEntity>(
      (last) => dead(this.database.read, MoreThan(last?.id ?? 0)),
      (page) =>
        this.namespaces.change(scope.user, scope.namespace, 'update', async (transaction) => {
          // Read again under the namespace's lock, so that a double click acts once.
          const stillDead: DeliveryEntity[] = await dead(
            transaction,
            In(page.map(({ id }) => id)) as FindOperator<number>,
          );
          for (const delivery of stillDead) await act(transaction, delivery);
          return stillDead.length;
        }),
    );
  }
}
