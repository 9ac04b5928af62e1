import { ApiProperty } from '@nestjs/swagger';
import type { JsonObject } from '../../platform/json/json-text.js';
import { FreeForm, Text } from '../../platform/validation/fields.js';
import { StatusDto } from '../../resources/resource.dto.js';

export class ProviderKeySpecDto {
  @Text({ max: 2000, description: '`typesafe`, `openai`, or the address of any other provider' }) provider!: string;
  @Text({ max: 8192, description: 'Write-only' }) apiKey!: string;
  @Text({ max: 2000, optional: true, description: "Where calls go instead of the model's own address" })
  endpoint?: string;
  @FreeForm({ optional: true, description: 'Extra headers, whose values are write-only' }) headers?: JsonObject;
}

export class ProviderKeyStatusDto extends StatusDto {
  @ApiProperty({ description: 'It applies to the public models at this origin' }) origin!: string;
}
