import { Injectable, Logger } from '@nestjs/common';
import { Chore } from '../../platform/database/chore.js';
import { Database } from '../../platform/database/database.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { Settings } from '../../platform/settings/settings.js';
import { TallyStore } from './tally-store.js';
import type { Tallied } from './tally.js';

/** On MySQL a lower id can be committed after a higher one, so the newest evaluations are left for the next round. */
const SETTLING_MS: number = 2 * 60_000;

/** Adds evaluations up by the hour in the background, so that neither an event nor a chart pays for it. */
@Injectable()
export class Tallier extends Chore {
  protected readonly name: string = 'tallying';
  protected readonly everyMs: number = 5 * 60_000;
  private readonly logger: Logger = new Logger('overview');

  constructor(
    database: Database,
    private readonly store: TallyStore,
    settings: Settings,
  ) {
    super(database, settings);
  }

  protected onFailure(error: unknown): void {
    this.logger.warn({ msg: 'evaluations were not tallied', fault: describeFault(error) });
  }

  async run(now: Date): Promise<void> {
    for await (const batch of this.store.evaluationsAfter(await this.store.lastTalliedId())) {
      const tooNew: number = batch.findIndex(({ createdAt }) => createdAt.getTime() > now.getTime() - SETTLING_MS);
      const settled: Tallied[] = tooNew === -1 ? batch : batch.slice(0, tooNew);
      if (settled.length > 0)
        await this.database.write((transaction) => this.store.add(transaction, settled), 'unsynced');
      if (tooNew !== -1 || this.isStopping) return;
    }
  }
}
