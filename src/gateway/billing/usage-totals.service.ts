import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { Between } from 'typeorm';
import { Database, type Transaction } from '../../platform/database/database.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import type { Page } from '../../platform/validation/paging.js';
import { type DailyUsage, UsageTotalEntity } from './usage-total.entity.js';
import type { UsageQuery } from './usage.dto.js';
import type { Usage } from './usage.js';

const FLUSH_AFTER_MS: number = 1000;
const COUNTERS: readonly string[] = ['executions', 'failures', 'input_tokens', 'output_tokens', 'charged_nanos'];

export interface UsedModel extends Pick<UsageTotalEntity, 'namespaceId' | 'userId' | 'catalogId' | 'modelName'> {
  readonly usage?: Usage;
  readonly failed: boolean;
  readonly chargedNanos?: number;
}

/** Adds calls up in memory and writes the sums each second, so that a call costs no write of its own. */
@Injectable()
export class UsageTotalsService implements OnApplicationShutdown {
  private readonly logger: Logger = new Logger('usage');
  private readonly flushes: Mutex = new Mutex();
  private pending: Map<string, UsageTotalEntity> = new Map();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly database: Database) {}

  record(used: UsedModel): void {
    this.add(totalOf(used));
  }

  /** For a call that is charged, so that the totals and the ledger are written together. */
  recordIn(transaction: Transaction, used: UsedModel): Promise<void> {
    return this.addToTable(transaction, totalOf(used));
  }

  async list(namespaceId: number, { from, to, offset, limit }: UsageQuery): Promise<Page<UsageTotalEntity>> {
    await this.flush();
    const [items, total] = await this.database.read.findAndCount(UsageTotalEntity, {
      where: { namespaceId, day: Between(from, to) },
      order: { day: 'DESC', userId: 'ASC', catalogId: 'ASC' },
      skip: offset,
      take: limit,
    });
    return { total, items };
  }

  /** Like `list`, with the users of each day and model added up. */
  async listDaily(namespaceId: number, { from, to, offset, limit }: UsageQuery): Promise<Page<DailyUsage>> {
    await this.flush();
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

  onApplicationShutdown(): Promise<void> {
    return this.flush();
  }

  private add(more: UsageTotalEntity): void {
    const key: string = `${more.namespaceId} ${more.day} ${more.userId} ${more.catalogId}`;
    const sum: UsageTotalEntity | undefined = this.pending.get(key);
    if (sum === undefined) this.pending.set(key, more);
    else {
      sum.executions += more.executions;
      sum.failures += more.failures;
      sum.inputTokens += more.inputTokens;
      sum.outputTokens += more.outputTokens;
      sum.chargedNanos += more.chargedNanos;
    }
    this.timer ??= setTimeout(() => void this.flush(), FLUSH_AFTER_MS).unref();
  }

  private flush(): Promise<void> {
    return this.flushes.runExclusive(async () => {
      // In one order on every replica, so that two never hold a row that the other waits for.
      const sums: UsageTotalEntity[] = [...this.pending.keys()].toSorted().map((key) => this.pending.get(key)!);
      this.pending = new Map();
      clearTimeout(this.timer);
      this.timer = undefined;
      if (sums.length === 0) return;
      try {
        await this.database.write(async (transaction) => {
          for (const sum of sums) await this.addToTable(transaction, sum);
        });
      } catch (error: unknown) {
        this.logger.warn({ msg: 'usage totals were not written, and are kept for later', fault: describeFault(error) });
        for (const sum of sums) this.add(sum);
      }
    });
  }

  private async addToTable(transaction: Transaction, sum: UsageTotalEntity): Promise<void> {
    const counts: number[] = [sum.executions, sum.failures, sum.inputTokens, sum.outputTokens, sum.chargedNanos];
    const onDuplicate: string =
      this.database.dialect === 'mysql' ? 'ON DUPLICATE KEY UPDATE' : 'ON CONFLICT DO UPDATE SET';
    await transaction.query(
      `INSERT INTO usage_totals (namespace_id, day, user_id, catalog_id, model_name, ${COUNTERS.join(', ')})
       VALUES (?, ?, ?, ?, ?, ${COUNTERS.map(() => '?').join(', ')})
       ${onDuplicate} ${COUNTERS.map((column) => `${column} = ${column} + ?`).join(', ')}`,
      [sum.namespaceId, sum.day, sum.userId, sum.catalogId, sum.modelName, ...counts, ...counts],
    );
  }
}

function totalOf({
  namespaceId,
  userId,
  catalogId,
  modelName,
  usage,
  failed,
  chargedNanos = 0,
}: UsedModel): UsageTotalEntity {
  return {
    namespaceId,
    day: new Date().toISOString().slice(0, 10),
    userId,
    catalogId,
    modelName,
    executions: 1,
    failures: Number(failed),
    inputTokens: usage?.input_tokens ?? 0,
    outputTokens: usage?.output_tokens ?? 0,
    chargedNanos,
  };
}
