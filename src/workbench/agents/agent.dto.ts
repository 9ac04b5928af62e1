import { ApiProperty } from '@nestjs/swagger';
import { Nested, Text, TextList } from '../../platform/validation/fields.js';
import { MAX_NAME_LENGTH, StatusDto, UseDto } from '../../resources/resource.dto.js';

class WebhookDto {
  @Text({ max: 2000 }) url!: string;
}

export class AgentSpecDto {
  @Text({ min: 0, max: 10_000, optional: true, description: 'What it is for. A channel gate shows it to the model' })
  description?: string;
  @Nested(WebhookDto, { optional: true, description: 'Where its deliveries are posted' }) webhook?: WebhookDto;
  @Text({ max: MAX_NAME_LENGTH, optional: true, description: 'The daemon that runs it, in place of a webhook' })
  daemon?: string;
  @TextList({
    max: MAX_NAME_LENGTH,
    maxItems: 64,
    optional: true,
    description: 'The decisions that it may ask as a tool',
  })
  decisions?: string[];
}

export class AgentStatusDto extends StatusDto {
  @ApiProperty({ type: [UseDto] }) usedBy!: UseDto[];
}
