import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Between } from 'typeorm';
import { dollarText, toDollars } from '../../gateway/billing/price.js';
import { type DailyUsage, UsageTotalEntity } from '../../gateway/billing/usage-total.entity.js';
import { USAGE_SUMS } from '../../gateway/billing/usage-totals-store.js';
import { UsageTotalsService } from '../../gateway/billing/usage-totals.service.js';
import { daysOf } from '../../gateway/billing/usage.dto.js';
import { TeamEntity } from '../../identity/teams/team.entity.js';
import { UserEntity } from '../../identity/teams/user.entity.js';
import { inPages, mapPages } from '../../lab/pages.js';
import { sum } from '../../lab/statistics/sums.js';
import type { Export } from '../../lab/transfers.js';
import { Database } from '../../platform/database/database.js';
import type { JsonObject } from '../../platform/json/json-text.js';
import {
  COST_DIMENSIONS,
  type CostDimension,
  type CostDto,
  type CostPageQuery,
  type CostQuery,
  type CostReportDto,
} from './cost.dto.js';

interface Grouping {
  readonly columns: string;
  readonly keys: string;
}

const GROUPINGS: Readonly<Record<CostDimension, Grouping>> = {
  team: {
    columns: 'd.namespace_id AS namespaceId, MAX(t.name) AS team, MAX(u.user_name) AS user',
    keys: 'd.namespace_id',
  },
  app: { columns: 'd.app AS app', keys: 'd.app' },
  model: { columns: 'd.catalog_id AS catalogId, MAX(d.model_name) AS model', keys: 'd.catalog_id' },
};

interface CostRow
  extends Omit<DailyUsage, 'day' | 'catalogId' | 'modelName'>, Pick<CostDto, 'app' | 'model' | 'catalogId'> {
  readonly namespaceId?: number;
  readonly team?: string | null;
  readonly user?: string | null;
}

/** What all calls on the server cost, for an admin. It shows names and sums, and no text. */
@Injectable()
export class CostsService {
  constructor(
    private readonly database: Database,
    private readonly totals: UsageTotalsService,
  ) {}

  async page(query: CostPageQuery): Promise<CostReportDto> {
    const rows: CostRow[] = await this.rowsOf(query);
    const items: CostDto[] = rows.slice((query.page - 1) * query.limit, query.page * query.limit).map(toCostDto);
    return { total: rows.length, cost: toDollars(sum(rows, ({ costNanos }) => costNanos)), items };
  }

  async export(query: CostQuery): Promise<Export> {
    const rows: CostRow[] = await this.rowsOf(query);
    const names: string[] = dimensionsOf(query).flatMap(
      (each) => ({ team: ['team', 'user'], app: ['app'], model: ['model', 'catalogId'] })[each],
    );
    // A spreadsheet would show a small amount in powers of ten.
    const lineOf = (row: CostRow): JsonObject => ({
      ...toCostDto(row),
      cost: dollarText(row.costNanos),
      charged: dollarText(row.chargedNanos),
    });
    return {
      name: `costs-${query.from}`,
      columns: [...names, 'calls', 'failures', 'inputTokens', 'outputTokens', 'cost', 'charged'],
      pages: mapPages(Readable.from(inPages(rows)), lineOf),
    };
  }

  private async rowsOf(query: CostQuery): Promise<CostRow[]> {
    await this.totals.flush();
    const groupings: Grouping[] = dimensionsOf(query).map((dimension) => GROUPINGS[dimension]);
    const keys: string = groupings.map((grouping) => grouping.keys).join(', ');
    return this.database.read
      .createQueryBuilder(UsageTotalEntity, 'd')
      .leftJoin(TeamEntity, 't', 't.id = d.namespaceId')
      .leftJoin(UserEntity, 'u', 'u.namespaceId = d.namespaceId')
      .select([...groupings.map(({ columns }) => columns), USAGE_SUMS])
      .where({ day: Between(...daysOf(query)) })
      .groupBy(keys)
      .orderBy('costNanos', 'DESC')
      .addOrderBy('executions', 'DESC')
      .addOrderBy(keys)
      .getRawMany();
  }
}

function dimensionsOf({ by }: CostQuery): CostDimension[] {
  return COST_DIMENSIONS.filter((dimension) => by.split(',').includes(dimension));
}

function toCostDto(row: CostRow): CostDto {
  const {
    namespaceId,
    team,
    user,
    app,
    model,
    catalogId,
    executions: calls,
    failures,
    inputTokens,
    outputTokens,
  } = row;
  const isDeletedTeam: boolean = namespaceId !== undefined && (team ?? user) === null;
  return {
    team: isDeletedTeam ? `(deleted team ${namespaceId})` : (team ?? undefined),
    user: user ?? undefined,
    app: app || undefined,
    model,
    catalogId,
    calls,
    failures,
    inputTokens,
    outputTokens,
    cost: toDollars(row.costNanos),
    charged: toDollars(row.chargedNanos),
  };
}
