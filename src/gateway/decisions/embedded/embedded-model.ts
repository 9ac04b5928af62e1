import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { ApiError } from '../../../platform/errors/api-error.js';
import type { Answer, AnswerNote } from '../answer.js';
import type { DecisionRequest } from '../question.js';
import type { Findings } from './job.js';
import { readRequest } from './read-request.js';
import { unavailable, WorkerClient } from './worker-client.js';

/** Raise the number with any change that moves probabilities: thresholds are fitted against this name. */
const MODEL_NAME: string = 'verdict-embedded-1';
export const MAX_WAITING_JOBS: number = 128;

export interface EmbeddedReply {
  model: string;
  answers: Map<string, Answer>;
  notes: Map<string, AnswerNote>;
}

/** A small classifier that answers with no key and no network. It works in a thread of its own. */
@Injectable()
export class EmbeddedModel implements OnApplicationShutdown {
  private worker: WorkerClient | undefined;
  private shutDown: boolean = false;

  /** Loads the encoder in the background, so that the first question need not wait for it. */
  warmUp(): void {
    if (!this.shutDown) this.runningWorker();
  }

  async answer(request: DecisionRequest, signal: AbortSignal): Promise<EmbeddedReply> {
    signal.throwIfAborted();
    if (this.shutDown) throw unavailable();
    if ((this.worker?.waitingJobs ?? 0) >= MAX_WAITING_JOBS) {
      throw new ApiError(429, 'upstream_rate_limited', 'The embedded model is busy', {
        retryable: true,
        retryAfterSeconds: 1,
      });
    }

    const findings: Findings = await this.runningWorker().run(readRequest(request), signal);
    return {
      model: MODEL_NAME,
      answers: new Map([...findings].map(([name, { answer }]) => [name, answer])),
      notes: new Map([...findings].map(([name, { note }]) => [name, note])),
    };
  }

  async onApplicationShutdown(): Promise<void> {
    this.shutDown = true;
    await this.worker?.end();
  }

  private runningWorker(): WorkerClient {
    if (this.worker === undefined || this.worker.ended) this.worker = new WorkerClient();
    return this.worker;
  }
}
