import { Get, HttpStatus, Param, Post } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import { AdminOnly, Authenticated, CurrentUser } from '../../identity/auth/auth.guard.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiController, Operation } from '../../platform/http/api-controller.js';
import { JsonBody, QueryOf, requestParameter } from '../../platform/http/parameters.js';
import { type CursorPage, CursorPageDto, CursorQuery } from '../../platform/validation/cursor.js';
import { type Page, PageDto, PageQuery } from '../../platform/validation/paging.js';
import { BalanceDto, LedgerEntryDto, toBalanceDto, toLedgerEntryDto, TopUpDto } from './balance.dto.js';
import { BalancesService } from './balances.service.js';

function IdempotencyKey(): ParameterDecorator {
  return requestParameter(
    ({ raw }) => raw.headers['idempotency-key'] || undefined,
    ApiHeader({ name: 'Idempotency-Key', required: false, description: 'A top-up sent again with it adds nothing' }),
  );
}

@ApiController('api/v1/namespaces/:namespace', 'Billing')
@Authenticated()
export class BalanceController {
  constructor(
    private readonly namespaces: NamespacesService,
    private readonly balances: BalancesService,
  ) {}

  @Get('balance')
  @Operation('What is left for calls to priced public models', BalanceDto)
  async balance(@CurrentUser() user: User, @Param('namespace') namespace: string): Promise<BalanceDto> {
    const { id } = await this.namespaces.require(user, namespace, 'read');
    return toBalanceDto(await this.balances.of(id));
  }

  @Get('ledger')
  @Operation('Top-ups and charges, newest first', CursorPageDto(LedgerEntryDto))
  async ledger(
    @CurrentUser() user: User,
    @Param('namespace') namespace: string,
    @QueryOf() query: CursorQuery,
  ): Promise<CursorPage<LedgerEntryDto>> {
    const { id } = await this.namespaces.require(user, namespace, 'read');
    const { items, nextCursor } = await this.balances.ledger(id, query);
    return { items: items.map(toLedgerEntryDto), nextCursor };
  }
}

@ApiController('api/admin/balances', 'Admin')
@AdminOnly()
export class AdminBalancesController {
  constructor(private readonly balances: BalancesService) {}

  @Get()
  @Operation('Every balance that has ever been topped up', PageDto(BalanceDto))
  async list(@QueryOf() query: PageQuery): Promise<Page<BalanceDto>> {
    const { total, items } = await this.balances.list(query);
    return { total, items: items.map(toBalanceDto) };
  }

  @Post('top-ups')
  @Operation("Add to a team's or a user's balance", BalanceDto, HttpStatus.CREATED)
  async topUp(
    @CurrentUser() admin: User,
    @JsonBody() body: TopUpDto,
    @IdempotencyKey() key: string | undefined,
  ): Promise<BalanceDto> {
    return toBalanceDto(await this.balances.topUp(admin, body, key));
  }
}
