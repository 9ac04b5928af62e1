import { setImmediate } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { type FindOptionsWhere, LessThan } from 'typeorm';
import { Database, type EntityClass, type Transaction } from '../../../platform/database/database.js';
import { describeFault } from '../../../platform/errors/describe-fault.js';
import { Settings } from '../../../platform/settings/settings.js';
import { EvaluationEntity } from './evaluation.entity.js';
import { HistorySettingsService } from './history-settings.service.js';

const DAY_MS: number = 24 * 60 * 60 * 1000;
const EVERY_MS: number = 60 * 60 * 1000;
const BATCH: number = 500;

/** What is older than `before`, in one namespace or in all. */
export interface Expired {
  readonly before: Date;
  readonly namespaceId?: number;
  readonly limit: number;
}

/** Deletes at most `limit` expired rows, and says how many it deleted. */
export type Pruner = (transaction: Transaction, expired: Expired) => Promise<number>;

/** Prunes history each hour, in batches small enough that live writes get their turn between them. */
@Injectable()
export class Retention implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger: Logger = new Logger('retention');
  private readonly pruners: Pruner[] = [pruneEvaluations];
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private isStopping: boolean = false;

  constructor(
    private readonly database: Database,
    private readonly historySettings: HistorySettingsService,
    private readonly settings: Settings,
  ) {}

  /** For a later module with history of its own. It runs before those of the modules that it builds on. */
  register(pruner: Pruner): void {
    this.pruners.unshift(pruner);
  }

  onApplicationBootstrap(): void {
    if (this.settings.VERDICT_ROLE === 'api') return;
    const run = (): void => {
      this.running ??= this.database
        .unlessRunningElsewhere('pruning', () => this.prune(new Date()))
        .catch((error: unknown) => this.logger.warn({ msg: 'history was not pruned', fault: describeFault(error) }))
        .finally(() => (this.running = undefined));
    };
    this.timer = setInterval(run, EVERY_MS).unref();
    run();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    clearInterval(this.timer);
    await this.running;
  }

  async prune(now: Date): Promise<void> {
    const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
    await this.pruneAll({ before: daysAgo(this.settings.VERDICT_RETENTION_DAYS), limit: BATCH });
    for (const { namespaceId, retentionDays } of await this.historySettings.withOwnRetention()) {
      await this.pruneAll({ before: daysAgo(retentionDays!), namespaceId, limit: BATCH });
    }
  }

  private async pruneAll(expired: Expired): Promise<void> {
    for (const pruner of this.pruners) {
      while (
        !this.isStopping &&
        (await this.database.write((transaction) => pruner(transaction, expired))) >= expired.limit
      ) {
        // SQLite answers at once, so without this no request would be read until all is done.
        await setImmediate();
      }
    }
  }
}

/** For a `Pruner`: the ids of the expired rows that also match `where`. */
export async function expiredIds<Row extends { id: number; namespaceId: number }>(
  transaction: Transaction,
  entity: EntityClass<Row>,
  { before, namespaceId, limit }: Expired,
  where: FindOptionsWhere<Row> = {},
  timeColumn: string = 'createdAt',
): Promise<number[]> {
  const rows: { id: number }[] = await transaction
    .createQueryBuilder(entity, 'expired')
    .select('expired.id', 'id')
    .where({ ...where, [timeColumn]: LessThan(before), ...(namespaceId !== undefined && { namespaceId }) })
    .limit(limit)
    .getRawMany();
  return rows.map(({ id }) => id);
}

async function pruneEvaluations(transaction: Transaction, expired: Expired): Promise<number> {
  const ids: number[] = await expiredIds(transaction, EvaluationEntity, expired);
  if (ids.length > 0) await transaction.delete(EvaluationEntity, ids);
  if (ids.length < expired.limit && expired.namespaceId === undefined)
    await pruneVersionsOfDeletedDecisions(transaction);
  return ids.length;
}

async function pruneVersionsOfDeletedDecisions(transaction: Transaction): Promise<void> {
  const orphans: { id: number }[] = await transaction.query(`
    SELECT v.id FROM decision_versions v
    WHERE NOT EXISTS (SELECT 1 FROM resources r WHERE r.id = v.decision_id)
      AND NOT EXISTS (SELECT 1 FROM evaluation_steps s WHERE s.decision_id = v.decision_id)
    LIMIT ${BATCH}`);
  if (orphans.length > 0)
    await transaction.delete(
      'decision_versions',
      orphans.map(({ id }) => id),
    );
}
