import { Injectable } from '@nestjs/common';
import { type FindOptionsSelect, In, IsNull } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { notFound } from '../../platform/errors/api-error.js';
import { Extends } from '../../platform/extensions.js';
import { type CursorPage, cursorPageOf } from '../../platform/validation/cursor.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { CONNECTOR_TRAFFIC, type ConnectorTraffic } from '../../workbench/connectors/connector.js';
import { HoldStore } from '../judge/holds/hold-store.js';
import type { HoldEntity } from '../judge/holds/hold.entity.js';
import { type EventDto, type EventListQuery, toEventDto } from './event.dto.js';
import { EventEntity } from './event.entity.js';

export const LISTED_COLUMNS: FindOptionsSelect<EventEntity> = {
  id: true,
  connector: true,
  status: true,
  createdAt: true,
  entry: true,
  conversation: true,
  detail: true,
};

/** The event log, as a team's members read it. */
@Injectable()
@Extends(CONNECTOR_TRAFFIC)
export class EventsService implements ConnectorTraffic {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly holds: HoldStore,
  ) {}

  async list(scope: Scope, query: EventListQuery): Promise<CursorPage<EventEntity>> {
    const { namespace } = await this.resources.member(scope, 'read');
    const { status, connector, heldBy: binding, waitsFor } = query;
    const held: number[] | undefined =
      (binding ?? waitsFor) === undefined
        ? undefined
        : await this.holds.newestEvents(namespace.id, { binding, waitsFor }, query);
    const rows: EventEntity[] = await this.database.read.find(EventEntity, {
      select: LISTED_COLUMNS,
      where: {
        namespaceId: namespace.id,
        id: held ? In(held) : query.older,
        ...(status && { status }),
        ...(connector && { connector }),
      },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    return cursorPageOf(rows, query);
  }

  async get(scope: Scope, id: number): Promise<EventEntity> {
    const { namespace } = await this.resources.member(scope, 'read');
    const event: EventEntity | null = await this.database.read.findOneBy(EventEntity, {
      id,
      namespaceId: namespace.id,
    });
    if (event === null) throw notFound('Event not found');
    return event;
  }

  async withHolds(events: readonly EventEntity[]): Promise<EventDto[]> {
    const holds: HoldEntity[] = await this.holds.ofEvents(events.map(({ id }) => id));
    return events.map((event) =>
      toEventDto(
        event,
        holds.filter(({ eventId }) => eventId === event.id),
      ),
    );
  }

  async lastReceivedAt(connectorId: number): Promise<Date | null> {
    const last: EventEntity | null = await this.database.read.findOne(EventEntity, {
      select: { id: true, createdAt: true },
      where: { connectorId, replyTo: IsNull() },
      order: { id: 'DESC' },
    });
    return last?.createdAt ?? null;
  }
}
