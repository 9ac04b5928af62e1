import { ApiProperty } from '@nestjs/swagger';
import { CursorQuery } from '../../platform/validation/cursor.js';
import { OneOf, Text } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, RESOURCE_NAME } from '../../resources/resource.dto.js';
import type { RepositoryEvents } from '../../workbench/rules/situation.js';
import { EvaluationDto } from '../../workbench/evaluations/history/evaluation.dto.js';
import type { AttemptRun } from '../deliver/attempt-log.js';
import { DeliveryDto } from '../deliver/delivery.dto.js';
import { ConversationDto } from '../intake/event.dto.js';
import { EVENT_STATUSES, type EventEntity, type EventStatus } from '../intake/event.entity.js';
import { HoldDto } from '../judge/holds/hold.dto.js';

export class EventSearchQuery extends CursorQuery {
  @Text({ max: 200, format: { pattern: /\S/, problem: 'must not be blank' }, description: 'In any letter case' })
  text!: string;
  @OneOf(EVENT_STATUSES, { optional: true }) status?: EventStatus;
  @Text({ max: MAX_NAME_LENGTH, format: RESOURCE_NAME, optional: true }) connector?: string;
}

export class StoryMessageDto {
  @ApiProperty() sender!: string;
  @ApiProperty({ required: false }) senderName?: string;
  @ApiProperty({ required: false, description: 'All of it, as it was judged' }) text?: string;
  @ApiProperty({ required: false, description: 'What its sender has changed it to since' }) editedText?: string;
  @ApiProperty({ enum: ['deleted', 'not_kept'], required: false, description: 'Why there is no text' })
  missing?: 'deleted' | 'not_kept';
}

class StoryRepositoryDto {
  @ApiProperty() name!: string;
  @ApiProperty({ enum: ['issues', 'pull_requests'] }) events!: RepositoryEvents;
  @ApiProperty({ description: 'Of the issue or pull request' }) number!: number;
  @ApiProperty({ required: false }) title?: string;
}

class AttemptRunDto {
  @ApiProperty({ description: 'How many attempts in a row ended this way' }) count!: number;
  @ApiProperty() firstAt!: Date;
  @ApiProperty() lastAt!: Date;
  @ApiProperty({ required: false, description: 'Left out if the agent accepted them' }) error?: string;
}

class StoryReplyDto {
  @ApiProperty() id!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ enum: EVENT_STATUSES }) status!: EventStatus;
  @ApiProperty() message!: StoryMessageDto;
  @ApiProperty({ required: false, description: 'Why it has not been posted' }) error?: string;
}

export class StoryDeliveryDto extends DeliveryDto {
  @ApiProperty({ type: [AttemptRunDto], description: 'Oldest first: the first run, and the latest five' })
  attemptLog!: AttemptRunDto[];
  @ApiProperty({ type: [StoryReplyDto] }) replies!: StoryReplyDto[];
  @ApiProperty({ description: 'False once its text has been dropped' }) canBeResent!: boolean;
}

export class StoryDto {
  @ApiProperty({ description: "The event's id" }) id!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ enum: EVENT_STATUSES }) status!: EventStatus;
  @ApiProperty() connector!: string;
  @ApiProperty() conversation!: ConversationDto;
  @ApiProperty({ required: false }) repository?: StoryRepositoryDto;
  @ApiProperty() message!: StoryMessageDto;
  @ApiProperty({ type: [String], description: 'The bindings that cover its place now' }) coveredBy!: string[];
  @ApiProperty({ type: [HoldDto] }) holds!: HoldDto[];
  @ApiProperty({ type: [EvaluationDto], description: 'Oldest first, each in full' }) evaluations!: EvaluationDto[];
  @ApiProperty({ description: 'How many more it has: hidden from you, or older than the latest 100' })
  omittedEvaluations!: number;
  @ApiProperty({ type: [StoryDeliveryDto] }) deliveries!: StoryDeliveryDto[];
}

export function toMessageDto({ entry, content: { message }, detail }: EventEntity): StoryMessageDto {
  const sender: StoryMessageDto = { sender: message.sender.id, senderName: message.sender.name };
  if (entry === null) return Object.assign(sender, { missing: detail.isDeleted ? 'deleted' : 'not_kept' } as const);
  const isEdited: boolean = entry.truncated ? !message.text.startsWith(entry.text) : entry.text !== message.text;
  return Object.assign(sender, { text: message.text, editedText: isEdited ? entry.text : undefined });
}

export function toRepositoryDto({ content: { repository } }: EventEntity): StoryRepositoryDto | undefined {
  if (repository === undefined) return undefined;
  const { name, events, subject } = repository;
  return { name, events, number: subject.number, title: subject.title || undefined };
}

export function toReplyDto(reply: EventEntity): StoryReplyDto {
  const { id, createdAt, status, detail } = reply;
  return { id, createdAt, status, message: toMessageDto(reply), error: detail.error };
}

export function toAttemptRunDto({ count, firstAt, lastAt, error }: AttemptRun): AttemptRunDto {
  return { count, firstAt: new Date(firstAt), lastAt: new Date(lastAt), error };
}
