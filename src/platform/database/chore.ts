import type { BeforeApplicationShutdown, OnApplicationBootstrap } from '@nestjs/common';
import type { Settings } from '../settings/settings.js';
import type { Database } from './database.js';

/** Work that runs at the start and then at intervals, on one worker at a time. A shutdown waits for its round. */
export abstract class Chore implements OnApplicationBootstrap, BeforeApplicationShutdown {
  /** Replicas take turns by this. */
  protected abstract readonly name: string;
  protected abstract readonly everyMs: number;
  /** A long round should end early once this is set. */
  protected isStopping: boolean = false;
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;

  constructor(
    protected readonly database: Database,
    protected readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    if (this.settings.VERDICT_ROLE === 'api') return;
    const run = (): void => {
      this.running ??= this.database
        .unlessRunningElsewhere(this.name, () => this.run(new Date()))
        .catch((error: unknown) => this.onFailure(error))
        .finally(() => (this.running = undefined));
    };
    this.timer = setInterval(run, this.everyMs).unref();
    run();
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    clearInterval(this.timer);
    await this.running;
  }

  abstract run(now: Date): Promise<void>;

  protected abstract onFailure(error: unknown): void;
}
