import { ApiProperty } from '@nestjs/swagger';
import { CursorQuery } from '../../platform/validation/cursor.js';
import { OneOf, Text } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../resources/resource.dto.js';
import { EVENT_STATUSES, type EventEntity, type EventStatus } from './event.entity.js';

export class EventListQuery extends CursorQuery {
  @OneOf(EVENT_STATUSES, { optional: true }) status?: EventStatus;
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) connector?: string;
}

export class HoldDto {
  @ApiProperty() binding!: string;
  @ApiProperty({ description: "The binding's state when the event came" }) reason!: string;
}

export class SenderDto {
  @ApiProperty() id!: string;
}

export class EventMessageDto {
  @ApiProperty() sender!: SenderDto;
  @ApiProperty() text!: string;
}

export class EventDto {
  @ApiProperty() id!: number;
  @ApiProperty() connector!: string;
  @ApiProperty({ enum: EVENT_STATUSES, description: "The last three are those of an agent's reply" })
  status!: EventStatus;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ type: EventMessageDto, required: false, description: 'The message, as history holds it' })
  message?: object;
  @ApiProperty({ required: false }) hold?: HoldDto;
  @ApiProperty({ required: false, description: 'Why a reply has not been posted' }) error?: string;
  @ApiProperty({ type: Object, required: false, description: 'All that the connector read. Lists leave it out' })
  content?: object;
}

export function toEventDto({
  id,
  connector,
  status,
  createdAt,
  entry,
  detail: { hold, error },
}: EventEntity): EventDto {
  return {
    id,
    connector,
    status,
    createdAt,
    message: entry ?? undefined,
    hold: hold && { binding: hold.binding, reason: hold.reason },
    error,
  };
}
