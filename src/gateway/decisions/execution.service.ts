import { Inject, Injectable } from '@nestjs/common';
import { stringifyJson } from '../../platform/json/json-text.js';
import { BalancesService } from '../billing/balances.service.js';
import { InsufficientBalance, Meter, type Settle } from '../billing/meter.js';
import { forecastOf, priceOf, type RequestSize } from '../billing/price.js';
import { Admission } from './admission/admission.js';
import type { ReleasePlace } from './admission/capacity.js';
import { AskLater } from './admission/stored-work.js';
import type { Answer } from './answer.js';
import { ExecutionError } from './execution-error.js';
import { ExecutionMetrics, outcomeOf } from './execution-metrics.js';
import { type ExecutionOrder, requesterOf } from './execution-order.js';
import { type UncheckedReply, validAnswers } from './unchecked-reply.js';
import { billingOf, ProviderRejection } from './provider-failure.js';
import type { DecisionRequest } from './question.js';
import { EXECUTION_STRATEGIES, type ExecutionStrategy, type ModelCall } from './strategies/execution-strategy.js';

/** How long stored work waits for other calls to give back the money that they reserved. */
const RESERVED_WAIT_MS: number = 1000;

export interface Execution extends Omit<UncheckedReply, 'candidates'> {
  readonly answers: ReadonlyMap<string, Answer>;
  readonly latencyMs: number;
  /** In billionths of a dollar, and estimated if the usage is unknown. Undefined with no price, which is not free. */
  readonly costNanos?: number;
}

export interface FailedExecution extends Pick<Execution, 'costNanos'> {
  readonly error: unknown;
}

/** An order that has passed the rate limits and any pause of its provider. It has cost nothing yet. */
export interface AdmittedExecution {
  readonly order: ExecutionOrder;
  readonly call: ModelCall;
  /** Gives back its part of the rate limits, if it is not run after all. */
  readonly withdraw: () => void;
}

export function executionIdOf(httpRequestId: string): string {
  return `decision_${httpRequestId}`;
}

export function sizeOf(request: DecisionRequest): RequestSize {
  return { bytes: Buffer.byteLength(stringifyJson(request)), questions: request.questions.size };
}

/** The cost of an order that was never sent: 0, or undefined if its model has no known price. */
export function costOfUnasked({ model, ownKey }: ExecutionOrder): number | undefined {
  return ownKey === undefined && priceOf(model) !== undefined ? 0 : undefined;
}

/** The one execution path: one model, one attempt, one deadline, and answers that are checked but never repaired. */
@Injectable()
export class ExecutionService {
  constructor(
    @Inject(EXECUTION_STRATEGIES) private readonly strategies: readonly ExecutionStrategy[],
    private readonly admission: Admission,
    private readonly meter: Meter,
    private readonly balances: BalancesService,
    private readonly metrics: ExecutionMetrics,
  ) {}

  async execute(order: ExecutionOrder): Promise<Execution> {
    const ended: Execution | FailedExecution = await this.run(await this.admit(order));
    if ('error' in ended) throw ended.error;
    return ended;
  }

  /** The first half of `execute`, for whoever must know that several can be run before paying for any. */
  async admit(order: ExecutionOrder): Promise<AdmittedExecution> {
    const { caller, model, ownKey } = order;
    try {
      const call: ModelCall = await this.strategies.find((strategy) => strategy.serves(model))!.prepare(order);
      const withdraw: () => void = await this.admission.count(
        caller,
        ownKey ? undefined : model,
        requesterOf(order).priority,
      );
      return { order, call, withdraw };
    } catch (error: unknown) {
      this.metrics.ended(outcomeOf(error));
      throw error;
    }
  }

  /** The second half. It gives a failure as a result, since that may have had a cost too. */
  async run({ order, call, withdraw }: AdmittedExecution): Promise<Execution | FailedExecution> {
    let release: ReleasePlace | undefined;
    let ended: Execution | FailedExecution;
    try {
      release = await call.enter();
      ended = await this.askAndPay(order, call);
    } catch (error: unknown) {
      withdraw();
      ended = { error, costNanos: costOfUnasked(order) };
    }
    release?.();

    if (!('error' in ended)) {
      this.metrics.ended(ended.answers.size < order.request.questions.size ? 'partly_answered' : 'answered');
      return ended;
    }
    this.metrics.ended(outcomeOf(ended.error));
    return order.stored ? { ...ended, error: await this.postponedIfTemporary(order, ended.error) } : ended;
  }

  /** It throws only if the model was never asked. */
  private async askAndPay(order: ExecutionOrder, call: ModelCall): Promise<Execution | FailedExecution> {
    const { caller, model, request, requestId, namespaceId = caller.namespaceId } = order;
    const startedAt: number = performance.now();
    const settle: Settle = await this.meter.open({
      namespaceId,
      userId: caller.id,
      model,
      requestId,
      hasOwnKey: order.ownKey !== undefined,
      forecast: () => forecastOf(sizeOf(request)),
    });

    const askedAt: number = performance.now();
    let wasSent: boolean = false;
    let reply: UncheckedReply;
    try {
      reply = await call.ask(() => (wasSent = true));
    } catch (error: unknown) {
      if (error instanceof AskLater) {
        await settle(undefined);
        throw error;
      }
      this.metrics.waited(performance.now() - askedAt);
      return { error, costNanos: await settle(billingOf(error, wasSent)) };
    }
    const waitedMs: number = performance.now() - askedAt;
    this.metrics.waited(waitedMs);

    const { answeredBy, usage, notes } = reply;
    const answers: Map<string, Answer> = validAnswers(request.questions, reply);
    const failed: boolean = answers.size < request.questions.size;
    const costNanos: number | undefined = await settle({ isPayable: true, usage, failed });
    if (failed && !order.acceptsPartial) return { error: new ExecutionError('invalidReply'), costNanos };
    const endedAt: number = performance.now();
    if (order.receivedAt !== undefined) this.metrics.worked(endedAt - order.receivedAt - waitedMs);
    return { answers, answeredBy, usage, notes, costNanos, latencyMs: Math.round(endedAt - startedAt) };
  }

  /** Stored work is tried again if its provider sent a `Retry-After`, or if the money is there but reserved. */
  private async postponedIfTemporary(order: ExecutionOrder, error: unknown): Promise<unknown> {
    if (error instanceof ProviderRejection && error.retryAfterSeconds !== undefined) {
      return new AskLater(error.message, error.retryAfterSeconds * 1000);
    }
    if (!(error instanceof InsufficientBalance)) return error;
    const { availableNanos, reservedNanos } = await this.balances.of(requesterOf(order).namespaceId);
    const isOnlyReserved: boolean = availableNanos + reservedNanos >= error.neededNanos;
    return isOnlyReserved ? new AskLater('Other calls have set the balance aside', RESERVED_WAIT_MS) : error;
  }
}
