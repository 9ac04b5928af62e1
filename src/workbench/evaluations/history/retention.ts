import { setImmediate } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { In, LessThan } from 'typeorm';
import { Chore } from '../../../platform/database/chore.js';
import { Database, type EntityClass, type Transaction } from '../../../platform/database/database.js';
import { describeFault } from '../../../platform/errors/describe-fault.js';
import { ExtensionPoint, Extensions } from '../../../platform/extensions.js';
import { Settings } from '../../../platform/settings/settings.js';
import { HistorySettingsService } from './history-settings.service.js';

const DAY_MS: number = 24 * 60 * 60 * 1000;
const BATCH: number = 500;

/** What is older than `before`, in one namespace or in all. */
export interface Expired {
  readonly before: Date;
  readonly namespaceId?: number;
  readonly limit: number;
}

/** Deletes at most `limit` expired rows, and says how many it deleted. */
export type Prune = (transaction: Transaction, expired: Expired) => Promise<number>;

/** A module's history. Its steps run in their order, each until it has nothing left. */
export interface Pruner {
  readonly steps: readonly Prune[];
}

export const PRUNERS: ExtensionPoint<Pruner> = new ExtensionPoint();

/** Prunes history each hour, in batches small enough that live writes get their turn between them. */
@Injectable()
export class Retention extends Chore {
  protected readonly name: string = 'pruning';
  protected readonly everyMs: number = 60 * 60 * 1000;
  private readonly logger: Logger = new Logger('retention');

  constructor(
    database: Database,
    private readonly historySettings: HistorySettingsService,
    settings: Settings,
    private readonly extensions: Extensions,
  ) {
    super(database, settings);
  }

  protected onFailure(error: unknown): void {
    this.logger.warn({ msg: 'history was not pruned', fault: describeFault(error) });
  }

  async run(now: Date): Promise<void> {
    const daysAgo = (days: number): Date => new Date(now.getTime() - days * DAY_MS);
    await this.pruneAll({ before: daysAgo(this.settings.VERDICT_RETENTION_DAYS), limit: BATCH });
    for (const { namespaceId, retentionDays } of await this.historySettings.withOwnRetention()) {
      await this.pruneAll({ before: daysAgo(retentionDays!), namespaceId, limit: BATCH });
    }
  }

  private async pruneAll(expired: Expired): Promise<void> {
    for (const prune of this.extensions.of(PRUNERS).flatMap(({ steps }) => steps)) {
      while (
        !this.isStopping &&
        (await this.database.write((transaction) => prune(transaction, expired))) >= expired.limit
      ) {
        // SQLite answers at once, so without this no request would be read until all is done.
        await setImmediate();
      }
    }
  }
}

/** A step that deletes the rows whose `timeColumn` has expired, and for which the SQL `condition` on `expired` holds. */
export function pruneRows<Row extends { id: number; namespaceId: number }>(
  entity: EntityClass<Row>,
  timeColumn: keyof Row & string,
  condition: string = '1 = 1',
): Prune {
  return async (transaction, { before, namespaceId, limit }) => {
    const isExpired: object = { [timeColumn]: LessThan(before), ...(namespaceId !== undefined && { namespaceId }) };
    const rows: { id: number }[] = await transaction
      .createQueryBuilder(entity, 'expired')
      .select('expired.id', 'id')
      .where(isExpired)
      .andWhere(condition)
      .limit(limit)
      .getRawMany();
    // The time is checked again, since a row may have been used since it was read.
    if (rows.length > 0) await transaction.delete(entity, { ...isExpired, id: In(rows.map(({ id }) => id)) });
    return rows.length;
  };
}
