import { Param, Post } from '@nestjs/common';
import { parseState } from '../../gateway/decisions/request-validator.js';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { Hangup, JsonTextBody } from '../../platform/http/parameters.js';
import { JsonText } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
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
@Authenticated()
export class DecisionRunsController {
  constructor(private readonly runs: DecisionRunsService) {}

  @Post('evaluate')
  @Operation('Ask a saved decision about a state', DecisionRunDto)
  async evaluate(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @JsonTextBody(EvaluateDto) body: JsonText,
    @Hangup() signal: AbortSignal,
  ): Promise<DecisionRunDto> {
    parseDto(EvaluateDto, body.value);
    return toDecisionRunDto(await this.runs.evaluate(scope, name, parseState(body.member('state')), signal));
  }

  @Post('try')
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
