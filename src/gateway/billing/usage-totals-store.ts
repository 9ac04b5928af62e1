import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import type { Page } from '../../platform/validation/paging.js';
import { insertAll } from './insert-all.js';
import type { DailyUsage, UsageTotalEntity, UserUsage } from './usage-total.entity.js';
import { daysOf, type UsageQuery } from './usage.dto.js';

const COUNTERS: readonly string[] = [
  'executions',
  'failures',
  'input_tokens',
  'output_tokens',
  'charged_nanos',
  'cost_nanos',
];
const TOTALS: string = `daily_usage (namespace_id, day, user_id, catalog_id, app, model_name, ${COUNTERS.join(', ')})`;
const ROWS_IN_A_STATEMENT: number = 500;

/** The counters added up, for a `SELECT` with groups. MySQL would give a sum as text. */
export const USAGE_SUMS: string = `CAST(SUM(executions) AS SIGNED) AS executions, CAST(SUM(failures) AS SIGNED) AS failures,
  CAST(SUM(input_tokens) AS SIGNED) AS inputTokens, CAST(SUM(output_tokens) AS SIGNED) AS outputTokens,
  CAST(SUM(charged_nanos) AS SIGNED) AS chargedNanos, CAST(SUM(cost_nanos) AS SIGNED) AS costNanos`;

/** What TypeORM has no words for: adding to a row that may not exist yet, and paging sums. */
@Injectable()
export class UsageTotalsStore {
  private readonly addOnConflict: string;

  constructor(private readonly database: Database) {
    this.addOnConflict =
      database.dialect === 'mysql'
        ? `ON DUPLICATE KEY UPDATE ${COUNTERS.map((column) => `${column} = ${column} + VALUES(${column})`).join(', ')}`
        : `ON CONFLICT DO UPDATE SET ${COUNTERS.map((column) => `${column} = ${column} + excluded.${column}`).join(', ')}`;
  }

  async add(transaction: Transaction, sums: readonly UsageTotalEntity[]): Promise<void> {
    for (let from: number = 0; from < sums.length; from += ROWS_IN_A_STATEMENT) {
      await insertAll(transaction, TOTALS, sums.slice(from, from + ROWS_IN_A_STATEMENT).map(rowOf), this.addOnConflict);
    }
  }

  byUser(namespaceId: number, query: UsageQuery): Promise<Page<UserUsage>> {
    return this.sums(namespaceId, query, 'user_id AS userId,', 'user_id, catalog_id');
  }

  daily(namespaceId: number, query: UsageQuery): Promise<Page<DailyUsage>> {
    return this.sums(namespaceId, query, '', 'catalog_id');
  }

  private async sums<Row>(
    namespaceId: number,
    query: UsageQuery,
    moreColumns: string,
    withinDay: string,
  ): Promise<Page<Row>> {
    const [from, to] = daysOf(query);
    const groups: string = `FROM daily_usage WHERE namespace_id = ? AND day BETWEEN ? AND ? GROUP BY day, ${withinDay}`;
    const [counted] = await this.database.query<{ total: number }>(
      `SELECT COUNT(*) AS total FROM (SELECT day ${groups}) days`,
      [namespaceId, from, to],
    );
    const items: Row[] = await this.database.query(
      `SELECT day, ${moreColumns} catalog_id AS catalogId, MAX(model_name) AS modelName, ${USAGE_SUMS}
       ${groups} ORDER BY day DESC, ${withinDay} LIMIT ? OFFSET ?`,
      [namespaceId, from, to, query.limit, query.offset],
    );
    return { total: counted!.total, items };
  }
}

function rowOf(sum: UsageTotalEntity): unknown[] {
  const counts: number[] = [sum.executions, sum.failures, sum.inputTokens, sum.outputTokens];
  const money: number[] = [sum.chargedNanos, sum.costNanos];
  return [sum.namespaceId, sum.day, sum.userId, sum.catalogId, sum.app, sum.modelName, ...counts, ...money];
}
