import { Worker } from 'node:worker_threads';
import { Logger } from '@nestjs/common';
import type { Requester } from '../admission/turns.js';
import { ExecutionError } from '../execution-error.js';
import type { CancelMessage, NotedAnswers, EmbeddedRequest, RequestMessage, ResultMessage } from './messages.js';

// Node 20 cannot run TypeScript in a worker. This path reaches the build from both `src` and `dist`.
const WORKER_FILE: URL = new URL('../../../../dist/gateway/decisions/embedded/worker.js', import.meta.url);

interface PendingReply {
  resolve(answers: NotedAnswers): void;
  reject(reason: unknown): void;
}

/** One worker thread, from its start to its end, and the callers who wait for it. */
export class WorkerClient {
  ended: boolean = false;

  // Some of the parent's flags, such as `--input-type`, would stop a worker from starting.
  private readonly thread: Worker = new Worker(WORKER_FILE, { execArgv: [] });
  private readonly pending: Map<number, PendingReply> = new Map();
  private nextId: number = 0;

  constructor() {
    this.thread.on('message', ({ id, answers }: ResultMessage) => this.pending.get(id)?.resolve(answers));
    this.thread.on('error', (error) => new Logger('EmbeddedModel').error('The worker crashed', error.stack));
    this.thread.on('exit', () => {
      this.ended = true;
      for (const reply of this.pending.values()) reply.reject(new ExecutionError('outage'));
    });
    this.thread.unref();
  }

  async run(request: EmbeddedRequest, requester: Requester, signal: AbortSignal): Promise<NotedAnswers> {
    const message: RequestMessage = { id: this.nextId++, request, requester };
    const cancel = (): void => {
      this.thread.postMessage({ cancel: message.id } satisfies CancelMessage);
      this.pending.get(message.id)?.reject(signal.reason);
    };

    signal.addEventListener('abort', cancel);
    this.thread.ref();
    try {
      return await new Promise<NotedAnswers>((resolve, reject) => {
        this.pending.set(message.id, { resolve, reject });
        this.thread.postMessage(message);
      });
    } finally {
      signal.removeEventListener('abort', cancel);
      this.pending.delete(message.id);
      if (this.pending.size === 0 && !this.ended) this.thread.unref();
    }
  }

  async end(): Promise<void> {
    this.ended = true;
    await this.thread.terminate();
  }
}
