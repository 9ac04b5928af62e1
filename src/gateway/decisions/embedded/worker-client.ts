import { Worker } from 'node:worker_threads';
import { Logger } from '@nestjs/common';
import { ApiError } from '../../../platform/errors/api-error.js';
import type { Findings, Job, JobMessage, ResultMessage } from './job.js';

// Node 20 cannot run TypeScript in a worker. This path reaches the build from both `src` and `dist`.
const WORKER_FILE: URL = new URL('../../../../dist/gateway/decisions/embedded/worker.js', import.meta.url);

export const unavailable = (): ApiError =>
  new ApiError(502, 'upstream_rejected', 'Decision upstream is unavailable', { retryable: true });

interface Waiter {
  resolve(findings: Findings): void;
  reject(reason: unknown): void;
}

/** One worker thread, from its start to its end, and the callers who wait for it. */
export class WorkerClient {
  ended: boolean = false;

  // Some of the parent's flags, such as `--input-type`, would stop a worker from starting.
  private readonly thread: Worker = new Worker(WORKER_FILE, { execArgv: [] });
  private readonly waiters: Map<number, Waiter> = new Map();
  private nextId: number = 0;

  constructor() {
    this.thread.on('message', ({ id, findings }: ResultMessage) => this.waiters.get(id)?.resolve(findings));
    this.thread.on('error', (error) => new Logger('EmbeddedModel').error('The worker crashed', error.stack));
    this.thread.on('exit', () => {
      this.ended = true;
      for (const waiter of this.waiters.values()) waiter.reject(unavailable());
    });
    this.thread.unref();
  }

  get waitingJobs(): number {
    return this.waiters.size;
  }

  async run(job: Job, signal: AbortSignal): Promise<Findings> {
    const message: JobMessage = { id: this.nextId++, job, cancelled: new Int32Array(new SharedArrayBuffer(4)) };
    const cancel = (): void => {
      Atomics.store(message.cancelled, 0, 1);
      this.waiters.get(message.id)?.reject(signal.reason);
    };

    signal.addEventListener('abort', cancel);
    this.thread.ref();
    try {
      return await new Promise<Findings>((resolve, reject) => {
        this.waiters.set(message.id, { resolve, reject });
        this.thread.postMessage(message);
      });
    } finally {
      signal.removeEventListener('abort', cancel);
      this.waiters.delete(message.id);
      if (this.waiters.size === 0 && !this.ended) this.thread.unref();
    }
  }

  async end(): Promise<void> {
    this.ended = true;
    await this.thread.terminate();
  }
}
