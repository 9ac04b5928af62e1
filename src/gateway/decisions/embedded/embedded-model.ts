import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Requester } from '../admission/turns.js';
import type { Answer, AnswerNote } from '../answer.js';
import { ExecutionError } from '../execution-error.js';
import type { DecisionRequest } from '../question.js';
import type { NotedAnswers, EmbeddedRequest } from './messages.js';
import { readRequest } from './read-request.js';
import { WorkerClient } from './worker-client.js';

/** Raise the number with any change that moves probabilities: thresholds are fitted against this name. */
const MODEL_NAME: string = 'verdict-embedded-1';
const ANY_CALLER: Requester = { priority: 'caller', namespaceId: 0 };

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
    requester: Requester = ANY_CALLER,
    onSent?: () => void,
  ): Promise<EmbeddedReply> {
    signal.throwIfAborted();
    if (this.shutDown) throw new ExecutionError('outage');
    const reduced: EmbeddedRequest = readRequest(request);
    onSent?.();

    const answers: NotedAnswers = await this.runningWorker().run(reduced, requester, signal);
    return {
      model: MODEL_NAME,
      answers: new Map([...answers].map(([name, { answer }]) => [name, answer])),
      notes: new Map([...answers].map(([name, { note }]) => [name, note])),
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
