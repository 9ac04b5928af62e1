import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import type { EntityClass } from '../../platform/database/data-source-options.js';
import { Database } from '../../platform/database/database.js';

/** How stale a last use may be, so that a busy token costs one write a minute. */
const PRECISION_MS: number = 60_000;

interface UsedToken {
  readonly id: number;
  readonly lastUsedAt?: number | null;
}

/** Notes when tokens were last used. No request waits for that. */
@Injectable()
export class LastUses implements BeforeApplicationShutdown {
  private readonly writing: Map<string, Promise<unknown>> = new Map();

  constructor(private readonly database: Database) {}

  note(table: EntityClass<UsedToken>, { id, lastUsedAt }: UsedToken): void {
    const now: number = Date.now();
    if (Math.abs(now - (lastUsedAt ?? 0)) < PRECISION_MS) return;
    const key: string = `${table.name} ${id}`;
    if (this.writing.has(key)) return;
    const written: Promise<unknown> = this.database
      .write((transaction) => transaction.update(table, id, { lastUsedAt: now }), 'unsynced')
      // The next use tries again.
      .catch(() => undefined)
      .finally(() => this.writing.delete(key));
    this.writing.set(key, written);
  }

  beforeApplicationShutdown(): Promise<unknown> {
    return Promise.all(this.writing.values());
  }
}
