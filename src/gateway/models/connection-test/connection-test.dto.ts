import { ApiProperty } from '@nestjs/swagger';
import type { JsonObject } from '../../../platform/json/json-text.js';
import { FreeForm, Text } from '../../../platform/validation/fields.js';

export class ConnectionTestDto {
  @Text({ min: 0, max: 100, optional: true, description: 'The protocol' }) provider_type: string = '';
  @Text({ min: 0, max: 1000, optional: true }) model_id: string = '';
  @Text({ min: 0, max: 8192, optional: true, description: 'The key itself, never a placeholder' }) api_key: string = '';
  @Text({ min: 0, max: 2000, optional: true }) base_url: string = '';
  @FreeForm({ optional: true }) custom_headers?: JsonObject;
  @Text({ min: 0, max: 100, optional: true, description: 'Only `decision` can be tested' })
  model_category_type: string = 'llm';
}

export class ConnectionResultDto {
  @ApiProperty() success!: boolean;
  @ApiProperty() message!: string;
}
