import { Get, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonTextBody } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { CurrentCaller, OpenToApps } from '../apps/caller.guard.js';
import type { Caller } from '../apps/callers.service.js';
import { CallableModels } from '../catalog/callable-models.js';
import type { CallableModel } from '../catalog/granted-models.js';
import { metadataIn } from '../decisions/calls/metadata.js';
import type { ExecutionOrder } from '../decisions/execution-order.js';
import { ExecutionService } from '../decisions/execution.service.js';
import { CurrentCall, type IncomingCall } from '../decisions/incoming-call.js';
import { DecisionsBody, decisionsCall, DecisionsOperation } from './decisions-call.js';
import { SdkModelListDto, toSdkModelListDto } from './model-list.dto.js';
import { addTypeSafeRequestId } from './request-id-header.js';
import type { SdkCall } from './sdk-call.js';
import { SdkErrorFilter } from './sdk-error.filter.js';
import { systemOneCall, SystemOneReplyDto, SystemOneRequestDto } from './system-one-call.js';

@ApiController('v1', 'Provider APIs', SdkErrorFilter)
@OpenToApps()
export class ProviderApisController {
  constructor(
    private readonly models: CallableModels,
    private readonly executions: ExecutionService,
  ) {}

  @Post('systemone')
  @Operation("Ask any catalog model in TypeSafe's System One format", SystemOneReplyDto)
  systemOne(
    @CurrentCall() call: IncomingCall,
    @JsonTextBody(SystemOneRequestDto) body: JsonText,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    addTypeSafeRequestId(reply);
    return this.answer(call, systemOneCall(body), metadataIn(body));
  }

  @Post('decisions')
  @DecisionsOperation("Ask any catalog model in OpenAI's Decisions format or the unified one")
  decisions(
    @CurrentCall() call: IncomingCall,
    @DecisionsBody() body: JsonText,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    addTypeSafeRequestId(reply);
    return this.answer(call, decisionsCall(body), metadataIn(body));
  }

  @Get('models')
  @Operation('The models that you may call, as both SDKs list them', SdkModelListDto)
  async list(@CurrentCaller() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply): Promise<object> {
    addTypeSafeRequestId(reply);
    return toSdkModelListDto(await this.models.list(caller));
  }

  private async answer(call: IncomingCall, asked: SdkCall, metadata: string | undefined): Promise<object> {
    const callable: CallableModel = await this.models.decisionModel(call.caller, asked.model);
    const order: ExecutionOrder = await this.executions.orderFor(call, callable, asked.request, metadata);
    return asked.reply(order, await this.executions.execute(order));
  }
}
