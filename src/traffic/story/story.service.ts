import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { notFound } from '../../platform/errors/api-error.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { EvaluationDetails } from '../../workbench/evaluations/history/evaluation-details.js';
import type { EvaluationDto } from '../../workbench/evaluations/history/evaluation.dto.js';
import { type Evaluation, EvaluationEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { DeliveryViews } from '../deliver/delivery-views.js';
import type { DeliveryDto } from '../deliver/delivery.dto.js';
import { DeliveryEntity } from '../deliver/delivery.entity.js';
import { conversationOf } from '../intake/event-log.js';
import { EventEntity } from '../intake/event.entity.js';
import { EventsService } from '../intake/events.service.js';
import { EventLoader } from '../judge/event-loader.js';
import { HoldStore } from '../judge/holds/hold-store.js';
import { toHoldDto } from '../judge/holds/hold.dto.js';
import {
  type StoryDeliveryDto,
  type StoryDto,
  toAttemptRunDto,
  toMessageDto,
  toReplyDto,
  toRepositoryDto,
} from './story.dto.js';

const MAX_EVALUATIONS: number = 100;

/** Reads all that has become of one message. */
@Injectable()
export class StoryService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly events: EventsService,
    private readonly loader: EventLoader,
    private readonly holds: HoldStore,
    private readonly history: HistoryService,
    private readonly details: EvaluationDetails,
    private readonly deliveryViews: DeliveryViews,
  ) {}

  async of(scope: Scope, eventId: number): Promise<StoryDto> {
    const member: Member = await this.resources.member(scope, 'read');
    const event: EventEntity = await this.messageOf(scope, eventId);
    const { id, createdAt, status, connector, content } = event;
    // In the order in which a message moves, so that one which moves on meanwhile shows twice rather than not at all.
    const holds: StoryDto['holds'] = (await this.holds.ofEvents([id])).map(toHoldDto);
    const recorded: number = await this.database.read.countBy(EvaluationEntity, { eventId: id });
    const evaluations: EvaluationDto[] = await this.evaluationsOf(member, id);
    return {
      id,
      createdAt,
      status,
      connector,
      conversation: conversationOf(content),
      repository: toRepositoryDto(event),
      message: toMessageDto(event),
      coveredBy: (await this.loader.coverageOf(event)).bindings.map(({ name }) => name),
      holds,
      evaluations,
      omittedEvaluations: Math.max(recorded - evaluations.length, 0),
      deliveries: await this.deliveriesOf(member, id),
    };
  }

  /** A reply is told in the story of the message that it answers. */
  private async messageOf(scope: Scope, eventId: number): Promise<EventEntity> {
    const event: EventEntity = await this.events.get(scope, eventId);
    if (event.replyTo === null) return event;
    const delivery: DeliveryEntity | null = await this.database.read.findOne(DeliveryEntity, {
      select: { id: true, eventId: true },
      where: { id: event.replyTo },
    });
    if (delivery === null) throw notFound('The message that this reply answers is no longer kept');
    return this.events.get(scope, delivery.eventId);
  }

  private async evaluationsOf(member: Member, eventId: number): Promise<EvaluationDto[]> {
    const newest: EvaluationEntity[] = await (
      await this.history.visibleTo(member)
    )
      .select('e.id')
      .andWhere({ eventId })
      // Ordering by the bare id would have the database walk the namespace's index in place of the event's.
      .orderBy('e.createdAt', 'DESC')
      .addOrderBy('e.id', 'DESC')
      .limit(MAX_EVALUATIONS)
      .getMany();
    const views: EvaluationDto[] = [];
    for (const { id } of newest.toReversed()) {
      const evaluation: Evaluation | undefined = await this.history.find(id);
      if (evaluation !== undefined) views.push(await this.details.of(evaluation));
      await setImmediate();
    }
    return views;
  }

  private async deliveriesOf(member: Member, eventId: number): Promise<StoryDeliveryDto[]> {
    const deliveries: DeliveryEntity[] = await this.database.read.find(DeliveryEntity, {
      where: { eventId },
      order: { id: 'ASC' },
    });
    const replies: EventEntity[] = await this.database.read.find(EventEntity, {
      where: { replyTo: In(deliveries.map(({ id }) => id)) },
      order: { id: 'ASC' },
    });
    const views: DeliveryDto[] = await this.deliveryViews.of(member, deliveries);
    return deliveries.map(({ id, attemptLog, payload }, index) =>
      Object.assign(views[index]!, {
        attemptLog: (attemptLog ?? []).map(toAttemptRunDto),
        replies: replies.filter(({ replyTo }) => replyTo === id).map(toReplyDto),
        canBeResent: payload !== null,
      }),
    );
  }
}
