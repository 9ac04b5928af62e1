import { Get } from '@nestjs/common';
import { Authenticated } from '../identity/auth/auth.guard.js';
import { ApiController, Operation } from '../platform/http/api-controller.js';
import { QueryOf } from '../platform/http/parameters.js';
import type { Scope } from '../resources/resources.service.js';
import { CurrentScope, NAMESPACED } from '../resources/scope.decorator.js';
import { AttentionDto } from './attention/attention.dto.js';
import { AttentionService } from './attention/attention.service.js';
import { TotalsDto, TotalsQuery } from './totals/totals.dto.js';
import { TotalsService } from './totals/totals.service.js';

@ApiController(`${NAMESPACED}/overview`, 'Overview')
@Authenticated()
export class OverviewController {
  constructor(
    private readonly attention: AttentionService,
    private readonly totals: TotalsService,
  ) {}

  @Get('attention')
  @Operation('What needs attention now', AttentionDto)
  readAttention(@CurrentScope() scope: Scope): Promise<AttentionDto> {
    return this.attention.of(scope);
  }

  @Get('totals')
  @Operation('Volume, outcomes, latency and cost of evaluations, by hour or by day. Try-runs are left out', TotalsDto)
  readTotals(@CurrentScope() scope: Scope, @QueryOf() query: TotalsQuery): Promise<TotalsDto> {
    return this.totals.of(scope, query);
  }
}
