import { HttpStatus, Post } from '@nestjs/common';
import { Authenticated } from '../../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { IdParam, JsonBody } from '../../platform/http/parameters.js';
import type { Scope } from '../../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../../resources/scope.decorator.js';
import { BulkResultDto } from '../bulk.js';
import { DeliveryDto, toDeliveryDto } from '../deliver/delivery.dto.js';
import { HoldSelectionDto, ReleaseHeldDto } from './holds/hold.dto.js';
import { HoldsService } from './holds/holds.service.js';
import { ReleaseDto } from './preview.dto.js';
import { ReleaseService } from './release.service.js';

/** What a member does about messages that have reached nobody. */
@ApiController(NAMESPACED, 'Routing')
@Authenticated()
export class ReleaseController {
  constructor(
    private readonly releases: ReleaseService,
    private readonly holds: HoldsService,
  ) {}

  @Post('evaluations/:id/release')
  @Operation('Deliver the message of an evaluation after all', [DeliveryDto], HttpStatus.ACCEPTED)
  async release(
    @CurrentScope() scope: Scope,
    @IdParam('id') id: number,
    @JsonBody() { agents }: ReleaseDto,
  ): Promise<DeliveryDto[]> {
    return (await this.releases.release(scope, id, agents)).map(toDeliveryDto);
  }

  @Post('holds/release')
  @Operation('Judge held events again, or deliver them unjudged to the agents named', BulkResultDto)
  releaseHeld(@CurrentScope() scope: Scope, @JsonBody() body: ReleaseHeldDto): Promise<BulkResultDto> {
    return this.holds.release(scope, body);
  }

  @Post('holds/dismiss')
  @Operation('Settle held events with no delivery', BulkResultDto)
  dismissHeld(@CurrentScope() scope: Scope, @JsonBody() body: HoldSelectionDto): Promise<BulkResultDto> {
    return this.holds.dismiss(scope, body);
  }
}
