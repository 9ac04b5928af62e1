import { setImmediate } from 'node:timers/promises';
import { Turns, type Requester } from '../admission/turns.js';
import type { Stepwise } from './stepwise.js';

const TURN_MS: number = 20;

interface ScheduledWork<Result> extends Requester {
  readonly id: number;
  readonly steps: Stepwise<Result>;
}

/** Shares one thread among long and short requests: each works for a turn, and then waits for its next. */
export class Scheduler<Result> {
  private readonly turns: Turns<ScheduledWork<Result>> = new Turns();
  private readonly unfinished: Map<number, ScheduledWork<Result>> = new Map();
  private isWorking: boolean = false;

  constructor(private readonly onResult: (id: number, result: Result) => void) {}

  /** It rejects if any request fails. */
  async add(id: number, requester: Requester, steps: Stepwise<Result>): Promise<void> {
    const work: ScheduledWork<Result> = { ...requester, id, steps };
    this.unfinished.set(id, work);
    this.turns.add(work);
    if (this.isWorking) return;

    this.isWorking = true;
    for (let next: ScheduledWork<Result> | undefined; (next = this.turns.next()) !== undefined;) {
      await this.giveTurn(next);
      // New requests and cancellations are read here.
      await setImmediate();
    }
    this.isWorking = false;
  }

  async cancel(id: number): Promise<void> {
    const work: ScheduledWork<Result> | undefined = this.unfinished.get(id);
    if (work === undefined) return;
    this.unfinished.delete(id);
    this.turns.delete(work);
    await work.steps.return(undefined as Result);
  }

  private async giveTurn(work: ScheduledWork<Result>): Promise<void> {
    const endsAt: number = performance.now() + TURN_MS;
    do {
      const step: IteratorResult<void, Result> = await work.steps.next();
      if (!this.unfinished.has(work.id)) return;
      if (step.done) {
        this.unfinished.delete(work.id);
        return this.onResult(work.id, step.value);
      }
    } while (performance.now() < endsAt);
    this.turns.add(work);
  }
}
