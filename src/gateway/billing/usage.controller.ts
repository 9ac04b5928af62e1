import { Get, Param } from '@nestjs/common';
import { Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { QueryOf } from '../../platform/http/parameters.js';
import { type Page, PageDto } from '../../platform/validation/paging.js';
import { UsageTotalsService } from './usage-totals.service.js';
import { DailyUsageDto, toDailyUsageDto, toUsageTotalDto, UsageQuery, UsageTotalDto } from './usage.dto.js';

@ApiController('api/v1/namespaces/:namespace/usage', 'Billing')
@Authenticated()
export class UsageController {
  constructor(
    private readonly namespaces: NamespacesService,
    private readonly totals: UsageTotalsService,
  ) {}

  @Get()
  @Operation('Usage by day, user and model, newest first', PageDto(UsageTotalDto))
  async list(
    @CurrentUser() user: User,
    @Param('namespace') namespace: string,
    @QueryOf() query: UsageQuery,
  ): Promise<Page<UsageTotalDto>> {
    const { id } = await this.namespaces.require(user, namespace, 'read');
    const { total, items } = await this.totals.list(id, query);
    return { total, items: items.map(toUsageTotalDto) };
  }

  @Get('daily')
  @Operation('Usage by day and model, newest first', PageDto(DailyUsageDto))
  async listDaily(
    @CurrentUser() user: User,
    @Param('namespace') namespace: string,
    @QueryOf() query: UsageQuery,
  ): Promise<Page<DailyUsageDto>> {
    const { id } = await this.namespaces.require(user, namespace, 'read');
    const { total, items } = await this.totals.listDaily(id, query);
    return { total, items: items.map(toDailyUsageDto) };
  }
}
