import { type BeforeApplicationShutdown, Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { Settings } from '../../platform/settings/settings.js';
import { TallyStore } from './tally-store.js';
import type { Tallied } from './tally.js';

const EVERY_MS: number = 5 * 60_000;

/** On MySQL a lower id can be committed after a higher one, so the newest evaluations are left for the next round. */
const SETTLING_MS: number = 2 * 60_000;

/** Adds evaluations up by the hour in the background, so that neither an event nor a chart pays for it. */
@Injectable()
export class Tallier implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly logger: Logger = new Logger('overview');
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private isStopping: boolean = false;

  constructor(
    private readonly database: Database,
    private readonly store: TallyStore,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    if (this.settings.VERDICT_ROLE === 'api') return;
    const run = (): void => {
      this.running ??= this.database
        .unlessRunningElsewhere('tallying', () => this.tally(new Date()))
        .catch((error: unknown) =>
          this.logger.warn({ msg: 'evaluations were not tallied', fault: describeFault(error) }),
        )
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

  async tally(now: Date): Promise<void> {
    for await (const batch of this.store.evaluationsAfter(await this.store.lastTalliedId())) {
      const tooNew: number = batch.findIndex(({ createdAt }) => createdAt.getTime() > now.getTime() - SETTLING_MS);
      const settled: Tallied[] = tooNew === -1 ? batch : batch.slice(0, tooNew);
      if (settled.length > 0)
        await this.database.write((transaction) => this.store.add(transaction, settled), 'unsynced');
      if (tooNew !== -1 || this.isStopping) return;
    }
  }
}
