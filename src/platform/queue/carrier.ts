import type { Room } from './fair-turns.js';
import type { Job } from './job.entity.js';

/** How claimed jobs get to a worker: in this process, or through BullMQ. */
export interface Carrier {
  /** Runs `dispatch` with the room that there is. It answers whether it should run again at once. */
  withRoom(dispatch: (room: Room) => Promise<boolean>): Promise<boolean>;
  carry(jobs: readonly Job[]): Promise<void>;
}

/** The way to the workers has failed, and the jobs have not left. */
export class CarrierDown extends Error {}
