import { Get, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { type Arrival, Hangup, JsonTextBody, RequestArrival } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { ExecutionOrder } from '../decisions/execution-order.js';
import { executionIdOf, ExecutionService } from '../decisions/execution.service.js';
import { CallableModels } from './callable-models.js';
import { DecisionsBody, decisionsCall, DecisionsOperation } from './decisions-call.js';
import { SdkModelListDto, toSdkModelListDto } from './model-list.dto.js';
import { addTypeSafeRequestId } from './request-id-header.js';
import type { SdkCall } from './sdk-call.js';
import { SdkErrorFilter } from './sdk-error.filter.js';
import { systemOneCall, SystemOneReplyDto, SystemOneRequestDto } from './system-one-call.js';

@ApiController('v1', 'Provider APIs', SdkErrorFilter)
@Authenticated()
export class ProviderApisController {
  constructor(
    private readonly models: CallableModels,
    private readonly executions: ExecutionService,
  ) {}

  @Post('systemone')
  @Operation("Ask any catalog model in TypeSafe's System One format", SystemOneReplyDto)
  systemOne(
    @CurrentUser() caller: User,
    @JsonTextBody(SystemOneRequestDto) body: JsonText,
    @RequestArrival() arrival: Arrival,
    @Hangup() signal: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    addTypeSafeRequestId(reply);
    return this.answer(systemOneCall(body), caller, arrival, signal);
  }

  @Post('decisions')
  @DecisionsOperation("Ask any catalog model in OpenAI's Decisions format or the unified one")
  decisions(
    @CurrentUser() caller: User,
    @DecisionsBody() body: JsonText,
    @RequestArrival() arrival: Arrival,
    @Hangup() signal: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    addTypeSafeRequestId(reply);
    return this.answer(decisionsCall(body), caller, arrival, signal);
  }

  @Get('models')
  @Operation('The models that you may call, as both SDKs list them', SdkModelListDto)
  async list(@CurrentUser() caller: User, @Res({ passthrough: true }) reply: FastifyReply): Promise<object> {
    addTypeSafeRequestId(reply);
    return toSdkModelListDto(await this.models.list(caller));
  }

  private async answer(
    call: SdkCall,
    caller: User,
    { requestId, receivedAt }: Arrival,
    signal: AbortSignal,
  ): Promise<object> {
    const order: ExecutionOrder = {
      caller,
      model: await this.models.decisionModel(caller, call.model),
      request: call.request,
      requestId: executionIdOf(requestId),
      receivedAt,
      signal,
    };
    return call.reply(order, await this.executions.execute(order));
  }
}
