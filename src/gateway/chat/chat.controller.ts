import { Catch, Post, StreamableFile } from '@nestjs/common';
import type { ApiError } from '../../platform/errors/api-error.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonText } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { OpenToApps } from '../apps/caller.guard.js';
import { CallableModels } from '../catalog/callable-models.js';
import { CurrentCall, type IncomingCall } from '../decisions/incoming-call.js';
import { SdkErrorFilter } from '../provider-apis/sdk-error.filter.js';
import { chatMessageOf } from './chat-stream.js';
import { ChatBody, ChatCompletionDto, ChatRequestDto } from './chat.dto.js';
import { type ChatOrder, ChatService, EVENT_STREAM } from './chat.service.js';

@Catch()
class ChatErrorFilter extends SdkErrorFilter {
  protected override messageOf(error: ApiError): string {
    return chatMessageOf(error);
  }
}

@ApiController('v1/chat/completions', 'Provider APIs', ChatErrorFilter)
@OpenToApps()
export class ChatController {
  constructor(
    private readonly models: CallableModels,
    private readonly chat: ChatService,
  ) {}

  @Post()
  @Operation("Pass an OpenAI chat completion through to a chat model, with that model's key", ChatCompletionDto)
  async complete(@CurrentCall() call: IncomingCall, @ChatBody() body: JsonText): Promise<JsonText | StreamableFile> {
    const { model, stream } = parseDto(ChatRequestDto, body.value, 'ignore');
    const order: ChatOrder = { ...call, ...(await this.models.chatModel(call.caller, model)), body };
    return stream
      ? new StreamableFile(await this.chat.stream(order), { type: EVENT_STREAM })
      : this.chat.complete(order);
  }
}
