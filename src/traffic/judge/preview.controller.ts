import { HttpStatus, Param, Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { Hangup, IdParam, JsonBody } from '../../platform/http/parameters.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { EvaluationDetails } from '../../workbench/evaluations/history/evaluation-details.js';
import { EvaluationDto } from '../../workbench/evaluations/history/evaluation.dto.js';
import { DeliveryDto, toDeliveryDto } from '../deliver/delivery.dto.js';
import { ReleaseDto, TryBindingDto } from './preview.dto.js';
import { PreviewService } from './preview.service.js';
import { ReleaseService } from './release.service.js';

/** What a member does by hand around a binding: try a message before it goes live, and release one that it skipped. */
@ApiController(NAMESPACED, 'Routing')
@Authenticated()
export class PreviewController {
  constructor(
    private readonly previews: PreviewService,
    private readonly releases: ReleaseService,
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

  @Post('evaluations/:id/release')
  @Operation('Deliver the message of an evaluation after all', [DeliveryDto], HttpStatus.ACCEPTED)
  async release(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @JsonBody() { agents }: ReleaseDto,
  ): Promise<DeliveryDto[]> {
    return (await this.releases.release(scope, id, agents)).map(toDeliveryDto);
  }
}
