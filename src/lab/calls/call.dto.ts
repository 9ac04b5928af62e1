import { ApiProperty } from '@nestjs/swagger';
import { AnswerDto, CONTENT } from '../../gateway/decisions/execution.dto.js';
import type { NamespaceKind } from '../../identity/teams/namespace.entity.js';
import { JsonText } from '../../platform/json/json-text.js';
import { CursorQuery } from '../../platform/validation/cursor.js';
import { Flag, Id, OneOf, Text } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH } from '../../resources/resource.dto.js';
import { LabelDto } from '../datasets/labelling.dto.js';
import { Dollars, NumberOrNull, TextOrNull } from '../properties.js';
import type { FeedbackEntity } from './feedback.entity.js';

export class CallListQuery extends CursorQuery {
  @Text({ max: MAX_NAME_LENGTH, optional: true }) app?: string;
  @Text({ max: 100, optional: true, description: "A model's name" }) model?: string;
  @Id({ optional: true, description: 'Only the calls that asked this found question' }) question?: number;
  @Flag({ optional: true }) failed?: boolean;
  @Text({ max: 40, optional: true, description: 'An error code' }) error?: string;
  @Flag({ optional: true }) hasText?: boolean;
  @OneOf(['any', 'mistake'], { optional: true }) feedback?: 'any' | 'mistake';
  @Text({
    max: 1024,
    optional: true,
    format: { pattern: /=/, problem: 'must be a key and its value, as in order=1042' },
    description: 'One `key=value` of its metadata',
  })
  metadata?: string;
}

class FeedbackDto {
  @ApiProperty({ description: "`true` or `false`, an option, or a level's index" }) label!: string;
  @ApiProperty({ description: 'Whether the answer was another' }) isMistake!: boolean;
  @TextOrNull('A user, or null for the App itself') givenBy!: string | null;
  @ApiProperty() createdAt!: Date;
}

class CallAnswerDto {
  @ApiProperty({ description: "The question's name in the call" }) question!: string;
  @ApiProperty({ type: AnswerDto }) answer!: object;
  @ApiProperty({ required: false }) feedback?: FeedbackDto;
}

export class CallDto {
  @ApiProperty({ description: "The reply's `X-Request-Id`" }) requestId!: string;
  @ApiProperty() createdAt!: Date;
  @TextOrNull('Null once the App has been deleted') app!: string | null;
  @ApiProperty({ required: false, description: "Who made it, if not the App's own token" }) user?: string;
  @ApiProperty({ required: false, description: 'The saved decision that it asked' }) decision?: string;
  @ApiProperty() model!: string;
  @ApiProperty({ enum: ['user', 'group', 'public'] }) modelType!: NamespaceKind;
  @TextOrNull('The version that answered, as the provider names it') answeredBy!: string | null;
  @TextOrNull('The code of its failure') error!: string | null;
  @NumberOrNull() latencyMs!: number | null;
  @Dollars('What it cost') cost!: number | null;
  @NumberOrNull() inputTokens!: number | null;
  @NumberOrNull() outputTokens!: number | null;
  @ApiProperty({ type: Object, additionalProperties: true, required: false }) metadata?: JsonText;
  @ApiProperty({ type: [CallAnswerDto] }) answers!: CallAnswerDto[];
  @ApiProperty({ description: 'Whether its state was kept' }) hasText!: boolean;
  @ApiProperty({
    required: false,
    description: 'True if it asked a decision that you may not see. Its answers are left out',
  })
  isHidden?: boolean;
  @ApiProperty({ type: Object, ...CONTENT, required: false, description: 'If it was kept. Lists leave it out' })
  state?: JsonText;
}

export class SendFeedbackDto extends LabelDto {
  @Text({ max: 100, description: "The reply's `X-Request-Id` or its `request_id`" }) request_id!: string;
  @Text({ max: 10_000, optional: true, description: 'Its name in the call. Needed if the call asked several' })
  question?: string;
}

export class ReceivedFeedbackDto extends FeedbackDto {
  @ApiProperty() request_id!: string;
  @ApiProperty() question!: string;
}

export function toFeedbackDto({ label, isMistake, givenBy, createdAt }: FeedbackEntity): FeedbackDto {
  return { label, isMistake, givenBy, createdAt };
}
