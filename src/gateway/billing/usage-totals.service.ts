import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { Database, type Transaction } from '../../platform/database/database.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import type { Page } from '../../platform/validation/paging.js';
import type { DailyUsage, UsageTotalEntity, UserUsage } from './usage-total.entity.js';
import { UsageTotalsStore } from './usage-totals-store.js';
import type { UsageQuery } from './usage.dto.js';
import type { Usage } from './usage.js';

const FLUSH_AFTER_MS: number = 1000;

export interface UsedModel extends Pick<UsageTotalEntity, 'namespaceId' | 'userId' | 'catalogId' | 'modelName'> {
  readonly usage?: Usage;
  readonly failed: boolean;
  readonly app?: string;
  readonly costNanos?: number;
  readonly isCharged?: boolean;
}

type Sums = Map<string, UsageTotalEntity>;

/** Adds calls up in memory and writes the sums each second, so that a call costs no write of its own. */
@Injectable()
export class UsageTotalsService implements OnApplicationShutdown {
  private readonly logger: Logger = new Logger('usage');
  private readonly flushes: Mutex = new Mutex();
  private pending: Sums = new Map();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly store: UsageTotalsStore,
  ) {}

  record(used: UsedModel): void {
    this.keep(totalOf(used, today()));
  }

  /** For calls that are charged, so that the totals and the ledger are written together. */
  recordIn(transaction: Transaction, calls: readonly UsedModel[]): Promise<void> {
    const [sums, day]: [Sums, string] = [new Map(), today()];
    for (const used of calls) add(sums, totalOf(used, day));
    return this.store.add(transaction, inLockOrder(sums));
  }

  async list(namespaceId: number, query: UsageQuery): Promise<Page<UserUsage>> {
    await this.flush();
    return this.store.byUser(namespaceId, query);
  }

  /** Like `list`, with the users of each day and model added up. */
  async listDaily(namespaceId: number, query: UsageQuery): Promise<Page<DailyUsage>> {
    await this.flush();
    return this.store.daily(namespaceId, query);
  }

  onApplicationShutdown(): Promise<void> {
    return this.flush();
  }

  private keep(more: UsageTotalEntity): void {
    add(this.pending, more);
    this.timer ??= setTimeout(() => void this.flush(), FLUSH_AFTER_MS).unref();
  }

  /** Writes what this process has counted, for a read that must see it. */
  flush(): Promise<void> {
    return this.flushes.runExclusive(async () => {
      const sums: UsageTotalEntity[] = inLockOrder(this.pending);
      this.pending = new Map();
      clearTimeout(this.timer);
      this.timer = undefined;
      if (sums.length === 0) return;
      try {
        await this.database.write((transaction) => this.store.add(transaction, sums));
      } catch (error: unknown) {
        this.logger.warn({ msg: 'usage totals were not written, and are kept for later', fault: describeFault(error) });
        for (const sum of sums) this.keep(sum);
      }
    });
  }
}

function add(sums: Sums, more: UsageTotalEntity): void {
  const key: string = `${more.namespaceId} ${more.day} ${more.userId} ${more.catalogId} ${more.app}`;
  const sum: UsageTotalEntity | undefined = sums.get(key);
  if (sum === undefined) sums.set(key, more);
  else {
    sum.executions += more.executions;
    sum.failures += more.failures;
    sum.inputTokens += more.inputTokens;
    sum.outputTokens += more.outputTokens;
    sum.chargedNanos += more.chargedNanos;
    sum.costNanos += more.costNanos;
  }
}

/** One order on every replica, so that two never hold a row that the other waits for. */
function inLockOrder(sums: Sums): UsageTotalEntity[] {
  return [...sums.keys()].sort().map((key) => sums.get(key)!);
}

function today(): string {
  return new Date().toISOString().slice(0, 10);
}

function totalOf(
  { namespaceId, userId, catalogId, modelName, app = '', usage, failed, costNanos = 0, isCharged }: UsedModel,
  day: string,
): UsageTotalEntity {
  return {
    namespaceId,
    day,
    userId,
    catalogId,
    app,
    modelName,
    executions: 1,
    failures: Number(failed),
    inputTokens: usage?.input_tokens ?? 0,
    outputTokens: usage?.output_tokens ?? 0,
    chargedNanos: isCharged ? costNanos : 0,
    costNanos,
  };
}
