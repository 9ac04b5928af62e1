import { setImmediate } from 'node:timers/promises';
import { Turns, type Waiter } from '../admission/turns.js';
import type { Steps } from './steps.js';

const TURN_MS: number = 20;

interface Work<Result> extends Waiter {
  readonly id: number;
  readonly steps: Steps<Result>;
}

/** Shares one thread among long and short jobs: each works for a turn, and then waits for its next. */
export class Scheduler<Result> {
  private readonly turns: Turns<Work<Result>> = new Turns();
  private readonly unfinished: Map<number, Work<Result>> = new Map();
  private isWorking: boolean = false;

  constructor(private readonly onResult: (id: number, result: Result) => void) {}

  /** It rejects if any job fails. */
  async add(id: number, waiter: Waiter, steps: Steps<Result>): Promise<void> {
    const work: Work<Result> = { ...waiter, id, steps };
    this.unfinished.set(id, work);
    this.turns.add(work);
    if (this.isWorking) return;

    this.isWorking = true;
    for (let next: Work<Result> | undefined; (next = this.turns.next()) !== undefined;) {
      await this.giveTurn(next);
      // New jobs and cancellations are read here.
      await setImmediate();
    }
    this.isWorking = false;
  }

  async cancel(id: number): Promise<void> {
    const work: Work<Result> | undefined = this.unfinished.get(id);
    if (work === undefined) return;
    this.unfinished.delete(id);
    this.turns.delete(work);
    await work.steps.return(undefined as Result);
  }

  private async giveTurn(work: Work<Result>): Promise<void> {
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
