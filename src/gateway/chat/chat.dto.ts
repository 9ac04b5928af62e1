import { ApiBody, ApiProperty } from '@nestjs/swagger';
import { requestParameter } from '../../platform/http/parameters.js';
import { MEBIBYTE } from '../../platform/http/payload.js';
import { readJsonBody } from '../../platform/http/request-body.js';
import { CheckedLater, Flag } from '../../platform/validation/fields.js';
import { ModelReference } from '../provider-apis/sdk-call.js';

/** Far above a decision's limit, because messages may hold images. */
export const MAX_CHAT_BYTES: number = 16 * MEBIBYTE;

/** The fields that Verdict reads. All others reach the provider as they were written. */
export class ChatRequestDto {
  @ModelReference() model!: string;
  @CheckedLater({ type: 'array', items: { type: 'object' } }) messages!: unknown;
  @Flag({ optional: true, description: 'Answer with server-sent events' }) stream: boolean = false;
}

/** For the OpenAPI document: the reply itself is the provider's, unchanged. */
export class ChatCompletionDto {
  @ApiProperty() id!: string;
  @ApiProperty() model!: string;
  @ApiProperty({ type: [Object] }) choices!: object[];
}

export function ChatBody(): ParameterDecorator {
  return requestParameter(({ raw }) => readJsonBody(raw, MAX_CHAT_BYTES), ApiBody({ type: ChatRequestDto }));
}
