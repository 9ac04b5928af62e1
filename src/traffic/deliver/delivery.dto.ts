import { ApiProperty } from '@nestjs/swagger';
import { JsonText } from '../../platform/json/json-text.js';
import { CursorQuery } from '../../platform/validation/cursor.js';
import { Id, OneOf, Text, TextList } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../resources/resource.dto.js';
import { SelectionDto } from '../bulk.js';
import { DELIVERY_STATUSES, type DeliveryEntity, type DeliveryStatus } from './delivery.entity.js';

export class DeliveryListQuery extends CursorQuery {
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) agent?: string;
  @OneOf(DELIVERY_STATUSES, { optional: true }) status?: DeliveryStatus;
  @Id({ optional: true }) event?: number;
  @Id({ optional: true }) evaluation?: number;
}

export class DeadLetterSelectionDto extends SelectionDto {
  @TextList({ max: 40, maxItems: 1000, optional: true }) ids?: string[];
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) agent?: string;
}

export class DeliveryDto {
  @ApiProperty({ description: 'Its `webhook-id`' }) id!: string;
  @ApiProperty() agent!: string;
  @ApiProperty() eventId!: number;
  @ApiProperty() evaluationId!: number;
  @ApiProperty({ enum: DELIVERY_STATUSES, description: '`dead` is given up on, until it is redelivered or dismissed' })
  status!: DeliveryStatus;
  @ApiProperty() attempts!: number;
  @ApiProperty({ type: Date, nullable: true }) lastAttemptAt!: Date | null;
  @ApiProperty({ type: Date, nullable: true }) nextAttemptAt!: Date | null;
  @ApiProperty({ type: String, nullable: true }) lastError!: string | null;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ required: false, description: "In a list: its message's first line, if text is kept" }) title?: string;
  @ApiProperty({ type: Object, required: false, description: 'In a list: what the agent was told to run on' })
  runtime?: object;
  @ApiProperty({ type: Object, required: false, description: 'The body that is sent. Lists leave it out' })
  payload?: JsonText;
}

export function toDeliveryDto(delivery: DeliveryEntity): DeliveryDto {
  const {
    publicId: id,
    agent,
    eventId,
    evaluationId,
    status,
    attempts,
    lastAttemptAt,
    nextAttemptAt,
    lastError,
    createdAt,
  } = delivery;
  return { id, agent, eventId, evaluationId, status, attempts, lastAttemptAt, nextAttemptAt, lastError, createdAt };
}

export function toFullDeliveryDto(delivery: DeliveryEntity): DeliveryDto {
  const payload: JsonText | undefined = delivery.payload === null ? undefined : JsonText.parse(delivery.payload);
  return Object.assign(toDeliveryDto(delivery), { payload });
}
