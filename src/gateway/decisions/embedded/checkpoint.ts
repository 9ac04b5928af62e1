import { setImmediate } from 'node:timers/promises';

const TURN_MS: number = 20;

/** Long work awaits this between steps. It gives other jobs a turn, and throws once its own job is cancelled. */
export type Checkpoint = () => Promise<void>;

export class JobCancelled extends Error {}

export function createCheckpoint(isCancelled: () => boolean): Checkpoint {
  let turnStart: number = performance.now();
  return async () => {
    if (performance.now() - turnStart > TURN_MS) {
      await setImmediate();
      turnStart = performance.now();
    }
    if (isCancelled()) throw new JobCancelled();
  };
}
