import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Waiter } from '../admission/turns.js';
import type { Answer, AnswerNote } from '../answer.js';
import { ExecutionError } from '../execution-error.js';
import type { DecisionRequest } from '../question.js';
import type { Findings, Job } from './job.js';
import { readRequest } from './read-request.js';
import { WorkerClient } from './worker-client.js';

/** Raise the number with any change that moves probabilities: thresholds are fitted against this name. */
const MODEL_NAME: string = 'verdict-embedded-1';
const ANY_CALLER: Waiter = { priority: 'caller', namespaceId: 0 };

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

  /** `onSent` is called once the request has been found fit to answer. */
  async answer(
    request: DecisionRequest,
    signal: AbortSignal,
    waiter: Waiter = ANY_CALLER,
    onSent?: () => void,
  ): Promise<EmbeddedReply> {
    signal.throwIfAborted();
    if (this.shutDown) throw new ExecutionError('outage');
    const job: Job = readRequest(request);
    onSent?.();

    const findings: Findings = await this.runningWorker().run(job, waiter, signal);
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
