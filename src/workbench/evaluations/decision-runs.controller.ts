import { Param, Post } from '@nestjs/common';
import { OpenToApps } from '../../gateway/apps/caller.guard.js';
import { metadataIn } from '../../gateway/decisions/calls/metadata.js';
import { CurrentCall, type IncomingCall } from '../../gateway/decisions/incoming-call.js';
import { parseState } from '../../gateway/decisions/request-validator.js';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { Hangup, JsonTextBody } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { DecisionCalls } from './decision-calls.js';
import {
  DecisionRunDto,
  EvaluateDto,
  toDecisionRunDto,
  toTriedDecisionDto,
  TriedDecisionDto,
  TryDecisionDto,
} from './decision-run.dto.js';
import { DecisionRunsService } from './decision-runs.service.js';

@ApiController(`${NAMESPACED}/decisions/:name`, 'Decisions')
export class DecisionRunsController {
  constructor(
    private readonly runs: DecisionRunsService,
    private readonly calls: DecisionCalls,
  ) {}

  @Post('evaluate')
  @OpenToApps()
  @Operation('Ask a saved decision about a state', DecisionRunDto)
  async evaluate(
    @CurrentCall() call: IncomingCall,
    @Param('namespace') namespace: string,
    @Param('name') name: string,
    @JsonTextBody(EvaluateDto) body: JsonText,
  ): Promise<DecisionRunDto> {
    parseDto(EvaluateDto, body.value);
    const state: JsonText = parseState(body.member('state'));
    return toDecisionRunDto(await this.calls.evaluate(call, namespace, name, state, metadataIn(body)));
  }

  @Post('try')
  @Authenticated()
  @Operation('Try a decision on a sample conversation, and see exactly what is sent', TriedDecisionDto)
  async try(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @JsonTextBody(TryDecisionDto) body: JsonText,
    @Hangup() signal: AbortSignal,
  ): Promise<TriedDecisionDto> {
    return toTriedDecisionDto(await this.runs.try(scope, name, body, signal));
  }
}
