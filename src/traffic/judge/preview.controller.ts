import { Param, Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { Hangup, JsonBody } from '../../platform/http/parameters.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { EvaluationDetails } from '../../workbench/evaluations/history/evaluation-details.js';
import { EvaluationDto } from '../../workbench/evaluations/history/evaluation.dto.js';
import { TryBindingDto } from './preview.dto.js';
import { PreviewService } from './preview.service.js';

@ApiController(NAMESPACED, 'Routing')
@Authenticated()
export class PreviewController {
  constructor(
    private readonly previews: PreviewService,
    private readonly details: EvaluationDetails,
  ) {}

  @Post('bindings/:name/try')
  @Operation('Judge a sample message by saved or edited rules, on the real model. Nothing is delivered', EvaluationDto)
  async try(
    @CurrentScope() scope: Scope,
    @Param('name') name: string,
    @JsonBody() body: TryBindingDto,
    @Hangup() signal: AbortSignal,
  ): Promise<EvaluationDto> {
    return this.details.of(await this.previews.try(scope, name, body, signal));
  }
}
