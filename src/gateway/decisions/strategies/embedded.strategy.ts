import { Injectable } from '@nestjs/common';
import { ApiError } from '../../../platform/errors/api-error.js';
import { Settings } from '../../../platform/settings/settings.js';
import { EMBEDDED_ENDPOINT, type Model } from '../../catalog/model.entity.js';
import { Capacity, type ReleasePlace } from '../admission/capacity.js';
import { EmbeddedModel } from '../embedded/embedded-model.js';
import { withModelDeadline } from '../execution-error.js';
import { type ExecutionOrder, signalOf, requesterOf } from '../execution-order.js';
import type { UncheckedReply } from '../unchecked-reply.js';
import type { ExecutionStrategy, ModelCall } from './execution-strategy.js';

/** For all callers together. One user can take half of them. */
const PLACES_FOR_CALLERS: number = 256;

/**
 * The classifier inside the server. Stored work takes no place and has no deadline: the queues bound how much of it
 * there is, and all the time that it takes is our own load.
 */
@Injectable()
export class EmbeddedStrategy implements ExecutionStrategy {
  private readonly callers: Capacity = new Capacity(PLACES_FOR_CALLERS);

  constructor(
    private readonly embedded: EmbeddedModel,
    private readonly settings: Settings,
  ) {}

  serves({ endpoint }: Model): boolean {
    return endpoint === EMBEDDED_ENDPOINT;
  }

  prepare(order: ExecutionOrder): ModelCall {
    if (order.stored) return { enter: () => () => {}, ask: (onSent) => this.ask(order, signalOf(order), onSent) };
    const timeoutMs: number = this.settings.VERDICT_DECISION_TIMEOUT_MS;
    return {
      enter: () => this.placeFor(order),
      ask: (onSent) => withModelDeadline(timeoutMs, order.signal, (signal) => this.ask(order, signal, onSent)),
    };
  }

  private placeFor({ caller }: ExecutionOrder): ReleasePlace {
    const release: ReleasePlace | undefined = this.callers.enter(String(caller.id), 0);
    if (release !== undefined) return release;
    throw new ApiError(429, 'upstream_rate_limited', 'The embedded model is busy', {
      retryable: true,
      retryAfterSeconds: 1,
    });
  }

  private async ask(order: ExecutionOrder, signal: AbortSignal, onSent: () => void): Promise<UncheckedReply> {
    const { model, answers, notes } = await this.embedded.answer(order.request, signal, requesterOf(order), onSent);
    return { answeredBy: model, candidates: [...answers], notes };
  }
}
