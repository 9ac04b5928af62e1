import { Catch, Post, StreamableFile } from '@nestjs/common';
import { Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import type { User } from '../../identity/teams/user.entity.js';
import type { ApiError } from '../../platform/errors/api-error.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { Hangup, RequestId } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import { CallableModels } from '../provider-apis/callable-models.js';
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
@Authenticated()
export class ChatController {
  constructor(
    private readonly models: CallableModels,
    private readonly chat: ChatService,
  ) {}

  @Post()
  @Operation("Pass an OpenAI chat completion through to a chat model, with that model's key", ChatCompletionDto)
  async complete(
    @CurrentUser() caller: User,
    @ChatBody() body: JsonText,
    @RequestId() requestId: string,
    @Hangup() signal: AbortSignal,
  ): Promise<JsonText | StreamableFile> {
    const { model, stream } = parseDto(ChatRequestDto, body.value, 'ignore');
    const order: ChatOrder = { caller, model: await this.models.chatModel(caller, model), body, requestId, signal };
    return stream
      ? new StreamableFile(await this.chat.stream(order), { type: EVENT_STREAM })
      : this.chat.complete(order);
  }
}
