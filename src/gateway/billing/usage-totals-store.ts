import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import type { Page } from '../../platform/validation/paging.js';
import { rowMarksFor } from './row-marks.js';
import type { DailyUsage, UsageTotalEntity } from './usage-total.entity.js';
import type { UsageQuery } from './usage.dto.js';

const COUNTERS: readonly string[] = ['executions', 'failures', 'input_tokens', 'output_tokens', 'charged_nanos'];
const ROWS_IN_A_STATEMENT: number = 500;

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
      const rows: unknown[][] = sums.slice(from, from + ROWS_IN_A_STATEMENT).map(rowOf);
      await transaction.query(
        `INSERT INTO usage_totals (namespace_id, day, user_id, catalog_id, model_name, ${COUNTERS.join(', ')})
         VALUES ${rowMarksFor(rows)} ${this.addOnConflict}`,
        rows.flat(),
      );
    }
  }

  async daily(namespaceId: number, { from, to, offset, limit }: UsageQuery): Promise<Page<DailyUsage>> {
    const groups: string = 'FROM usage_totals WHERE namespace_id = ? AND day BETWEEN ? AND ? GROUP BY day, catalog_id';
    const [counted] = await this.database.query<{ total: number }>(
      `SELECT COUNT(*) AS total FROM (SELECT day ${groups}) days`,
      [namespaceId, from, to],
    );
    const items: DailyUsage[] = await this.database.query(
      `SELECT day, catalog_id AS catalogId, MAX(model_name) AS modelName,
         CAST(SUM(executions) AS SIGNED) AS executions, CAST(SUM(failures) AS SIGNED) AS failures,
         CAST(SUM(input_tokens) AS SIGNED) AS inputTokens, CAST(SUM(output_tokens) AS SIGNED) AS outputTokens,
         CAST(SUM(charged_nanos) AS SIGNED) AS chargedNanos
       ${groups} ORDER BY day DESC, catalog_id LIMIT ? OFFSET ?`,
      [namespaceId, from, to, limit, offset],
    );
    return { total: counted!.total, items };
  }
}

function rowOf(sum: UsageTotalEntity): unknown[] {
  const counts: number[] = [sum.executions, sum.failures, sum.inputTokens, sum.outputTokens, sum.chargedNanos];
  return [sum.namespaceId, sum.day, sum.userId, sum.catalogId, sum.modelName, ...counts];
}
