/**
 * How a worker hears that its queue has a job. The job itself is in the database, where every worker also looks
 * several times a second, so a wake-up that is lost costs only that wait.
 */
export abstract class Wakeups {
  abstract listen(queue: string, wake: () => void): void;
  abstract send(queue: string): void;
  abstract close(): Promise<void>;
}

/** For one process, which is its own worker. */
export class LocalWakeups implements Wakeups {
  private readonly listeners: Map<string, () => void> = new Map();

  listen(queue: string, wake: () => void): void {
    this.listeners.set(queue, wake);
  }

  send(queue: string): void {
    this.listeners.get(queue)?.();
  }

  async close(): Promise<void> {
    this.listeners.clear();
  }
}
