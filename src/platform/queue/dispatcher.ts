import { setImmediate } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { describeFault } from '../errors/describe-fault.js';
import { outageError } from '../errors/outage.js';
import { type Carrier, CarrierDown } from './carrier.js';
import { type Room, shareOut } from './fair-turns.js';
import type { JobStore, ReadyJob } from './job-store.js';

/** The most jobs in one claim. */
const BATCH: number = 256;

/** Moves one queue's ready jobs from the table to the workers, as far as there is room and in fair turns. */
export class Dispatcher {
  private readonly logger: Logger = new Logger('queue');
  private dispatching: Promise<void> | undefined;
  private isWanted: boolean = false;
  private isStopped: boolean = false;

  constructor(
    private readonly queue: string,
    private readonly store: JobStore,
    /** In order of preference. The next one stands in while one is down. */
    private readonly carriers: readonly Carrier[],
    private readonly isRunningHere: (id: number) => boolean,
  ) {}

  wake(): void {
    this.isWanted = true;
    this.dispatching ??= this.dispatchWhileWanted();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.dispatching;
  }

  private async dispatchWhileWanted(): Promise<void> {
    do {
      // Lets requests be read between claims, and lets the wakes of one burst share a claim.
      await setImmediate();
      this.isWanted = false;
      try {
        if (!this.isStopped && (await this.dispatch())) this.isWanted = true;
      } catch (error: unknown) {
        const fault: string = describeFault(error);
        this.logger[outageError(error) ? 'debug' : 'error']({
          msg: 'jobs could not be claimed',
          queue: this.queue,
          fault,
        });
      }
    } while (this.isWanted);
    this.dispatching = undefined;
  }

  private async dispatch(): Promise<boolean> {
    for (const carrier of this.carriers) {
      try {
        return await carrier.withRoom((room) => this.fill(room, carrier));
      } catch (error: unknown) {
        if (!(error instanceof CarrierDown)) throw error;
      }
    }
    return false;
  }

  /** Answers whether more may be ready, and have room. */
  private async fill(room: Room, carrier: Carrier): Promise<boolean> {
    const shares: Map<number, number> = shareOut(await this.store.groupsWithReadyJobs(this.queue), room);
    const ready: ReadyJob[] = [];
    const usedUp: boolean[] = [];
    for (const [groupId, share] of shares) {
      if (ready.length >= BATCH) break;
      const jobs: ReadyJob[] = await this.store.ready(this.queue, groupId, share);
      // A lease can run out under a job that is still running, as when the clock steps forward.
      ready.push(...jobs.filter(({ id }) => !this.isRunningHere(id)));
      usedUp.push(jobs.length === share);
    }
    if (ready.length === 0) return false;

    await carrier.carry(await this.store.claim(ready));
    // What one group left of its share may be of use to another.
    return usedUp.length < shares.size || (usedUp.includes(true) && usedUp.includes(false));
  }
}
