import { Worker } from 'node:worker_threads';
import { Logger } from '@nestjs/common';
import type { Waiter } from '../admission/turns.js';
import { ExecutionError } from '../execution-error.js';
import type { CancelMessage, Findings, Job, JobMessage, ResultMessage } from './job.js';

// Node 20 cannot run TypeScript in a worker. This path reaches the build from both `src` and `dist`.
const WORKER_FILE: URL = new URL('../../../../dist/gateway/decisions/embedded/worker.js', import.meta.url);

interface Asker {
  resolve(findings: Findings): void;
  reject(reason: unknown): void;
}

/** One worker thread, from its start to its end, and the callers who wait for it. */
export class WorkerClient {
  ended: boolean = false;

  // Some of the parent's flags, such as `--input-type`, would stop a worker from starting.
  private readonly thread: Worker = new Worker(WORKER_FILE, { execArgv: [] });
  private readonly askers: Map<number, Asker> = new Map();
  private nextId: number = 0;

  constructor() {
    this.thread.on('message', ({ id, findings }: ResultMessage) => this.askers.get(id)?.resolve(findings));
    this.thread.on('error', (error) => new Logger('EmbeddedModel').error('The worker crashed', error.stack));
    this.thread.on('exit', () => {
      this.ended = true;
      for (const asker of this.askers.values()) asker.reject(new ExecutionError('outage'));
    });
    this.thread.unref();
  }

  async run(job: Job, waiter: Waiter, signal: AbortSignal): Promise<Findings> {
    const message: JobMessage = { id: this.nextId++, job, waiter };
    const cancel = (): void => {
      this.thread.postMessage({ cancel: message.id } satisfies CancelMessage);
      this.askers.get(message.id)?.reject(signal.reason);
    };

    signal.addEventListener('abort', cancel);
    this.thread.ref();
    try {
      return await new Promise<Findings>((resolve, reject) => {
        this.askers.set(message.id, { resolve, reject });
        this.thread.postMessage(message);
      });
    } finally {
      signal.removeEventListener('abort', cancel);
      this.askers.delete(message.id);
      if (this.askers.size === 0 && !this.ended) this.thread.unref();
    }
  }

  async end(): Promise<void> {
    this.ended = true;
    await this.thread.terminate();
  }
}
