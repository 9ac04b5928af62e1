import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import type { Member } from '../../resources/resource-kind.js';
import { firstLine } from '../../workbench/evaluations/history/evaluation-recorder.js';
import type { EvaluationEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { EventEntity } from '../intake/event.entity.js';
import { type DeliveryDto, toDeliveryDto } from './delivery.dto.js';
import type { DeliveryEntity } from './delivery.entity.js';

/** Deliveries with the message and the runtime that each carried. */
@Injectable()
export class DeliveryViews {
  constructor(
    private readonly database: Database,
    private readonly history: HistoryService,
  ) {}

  async of(member: Member, deliveries: readonly DeliveryEntity[]): Promise<DeliveryDto[]> {
    const events: EventEntity[] = await this.database.read.find(EventEntity, {
      select: { id: true, entry: true },
      where: { id: In(deliveries.map(({ eventId }) => eventId)) },
    });
    const texts: Map<number, string | undefined> = new Map(events.map(({ id, entry }) => [id, entry?.text]));
    const withRuntime: DeliveryEntity[] = await this.readable(
      member,
      deliveries.filter(({ runtime }) => runtime !== null),
    );
    return deliveries.map((delivery) =>
      Object.assign(toDeliveryDto(delivery), {
        title: firstLine(texts.get(delivery.eventId)) ?? undefined,
        runtime: withRuntime.includes(delivery) ? delivery.runtime : undefined,
      }),
    );
  }

  /** A runtime is part of the payload, so it is shown to the same members. */
  private async readable(member: Member, deliveries: DeliveryEntity[]): Promise<DeliveryEntity[]> {
    if (deliveries.length === 0 || member.namespace.role === 'Owner') return deliveries;
    const visible: EvaluationEntity[] = await (
      await this.history.visibleTo(member)
    )
      .select('e.id')
      .andWhere({ id: In(deliveries.map(({ evaluationId }) => evaluationId)) })
      .getMany();
    return deliveries.filter(({ evaluationId }) => visible.some(({ id }) => id === evaluationId));
  }
}
