import type { Type } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import { type CursorPage, CursorPageDto, CursorQuery } from '../../platform/validation/cursor.js';
import { OneOf, Text } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../resources/resource.dto.js';
import { HoldDto, toHoldDto, WAITS_FOR, type WaitsFor } from '../judge/holds/hold.dto.js';
import type { HoldEntity } from '../judge/holds/hold.entity.js';
import { EVENT_STATUSES, type EventEntity, type EventStatus } from './event.entity.js';

export class EventListQuery extends CursorQuery {
  @OneOf(EVENT_STATUSES, { optional: true }) status?: EventStatus;
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) connector?: string;
  @Text({
    max: MAX_NAME_LENGTH,
    format: RESOURCE_NAME,
    optional: true,
    description: 'Only those that this binding holds',
  })
  heldBy?: string;
  @OneOf(WAITS_FOR, { optional: true, description: 'Only those that are held, and wait for this' }) waitsFor?: WaitsFor;
}

export class ConversationDto {
  @ApiProperty({ description: "The platform's id, as a binding's `channels` lists it" }) id!: string;
  @ApiProperty({ required: false }) name?: string;
  @ApiProperty({ required: false }) isDirect?: boolean;
}

class SenderDto {
  @ApiProperty() id!: string;
}

class EventMessageDto {
  @ApiProperty() sender!: SenderDto;
  @ApiProperty() text!: string;
}

export class EventDto {
  @ApiProperty() id!: number;
  @ApiProperty() connector!: string;
  @ApiProperty({ enum: EVENT_STATUSES, description: "`posting` and `posted` are those of an agent's reply" })
  status!: EventStatus;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ type: EventMessageDto, required: false, description: 'The message, as history holds it' })
  message?: object;
  @ApiProperty({ required: false }) conversation?: ConversationDto;
  /** The first of `holds`. */
  @ApiProperty({ required: false }) hold?: HoldDto;
  @ApiProperty({ type: [HoldDto], required: false, description: 'One for each binding that holds it' })
  holds?: HoldDto[];
  @ApiProperty({ required: false, description: 'Why a reply has not been posted, or an event could not be judged' })
  error?: string;
  @ApiProperty({ type: Object, required: false, description: 'All that the connector read. Lists leave it out' })
  content?: object;
}

export const EventPageDto: Type<CursorPage<EventDto>> = CursorPageDto(EventDto);

export function toEventDto(event: EventEntity, held: readonly HoldEntity[] = []): EventDto {
  const { id, connector, status, createdAt, entry, conversation, detail } = event;
  const holds: HoldDto[] | undefined = held.length > 0 ? held.map(toHoldDto) : undefined;
  return {
    id,
    connector,
    status,
    createdAt,
    message: entry ?? undefined,
    conversation: conversation ?? undefined,
    hold: holds?.[0],
    holds,
    error: detail.error,
  };
}
