import { Inject, Injectable } from '@nestjs/common';
import { executionIdOf } from '../../platform/http/request-id.js';
import { stringifyJson } from '../../platform/json/json-text.js';
import { Tracing } from '../../platform/tracing/tracing.js';
import type { CallOutcome } from '../apps/app-call.js';
import { InsufficientBalance } from '../billing/accounts.js';
import { BalancesService } from '../billing/balances.service.js';
import { Meter, type Settle } from '../billing/meter.js';
import { forecastOf, priceOf, type RequestSize } from '../billing/price.js';
import type { CallableModel } from '../catalog/granted-models.js';
import { Admission } from './admission/admission.js';
import type { ReleasePlace } from './admission/capacity.js';
import { AskLater } from './admission/stored-work.js';
import type { Answer } from './answer.js';
import { AppCalls, errorCodeOf } from './calls/app-calls.js';
import { ExecutionError, FAILURES } from './execution-error.js';
import { ExecutionMetrics, outcomeOf } from './execution-metrics.js';
import { type ExecutionOrder, requesterOf } from './execution-order.js';
import { spanOf } from './execution-span.js';
import { type IncomingCall, payerOf } from './incoming-call.js';
import { billingOf, ProviderRejection } from './provider-failure.js';
import type { DecisionRequest } from './question.js';
import { EXECUTION_STRATEGIES, type ExecutionStrategy, type ModelCall } from './strategies/execution-strategy.js';
import { type UncheckedReply, validAnswers } from './unchecked-reply.js';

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
    private readonly appCalls: AppCalls,
    private readonly tracing: Tracing,
  ) {}

  /** The order for a request that has come to the gateway. */
  async orderFor(
    { caller, requestId, receivedAt, signal, trace, onCost }: IncomingCall,
    { model, user }: CallableModel,
    request: DecisionRequest,
    metadata: string | undefined,
  ): Promise<ExecutionOrder> {
    return {
      caller: user,
      model,
      request,
      requestId: executionIdOf(requestId),
      namespaceId: payerOf(caller),
      appCall: caller.app && (await this.appCalls.begin(caller, { metadata })),
      receivedAt,
      signal,
      trace,
      onCost,
    };
  }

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
        order.appCall?.app,
      );
      return { order, call, withdraw };
    } catch (error: unknown) {
      this.observe(order, performance.now(), { error });
      throw error;
    }
  }

  /** The second half. It gives a failure as a result, since that may have had a cost too. */
  async run({ order, call, withdraw }: AdmittedExecution): Promise<Execution | FailedExecution> {
    const startedAt: number = performance.now();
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

    this.observe(order, startedAt, ended);
    if (!('error' in ended) || !order.stored) return ended;
    return { ...ended, error: await this.postponedIfTemporary(order, ended.error) };
  }

  private observe(order: ExecutionOrder, startedAt: number, ended: Execution | FailedExecution): void {
    const failure: string | undefined = 'error' in ended ? outcomeOf(ended.error) : undefined;
    const isWhole: boolean = 'answers' in ended && ended.answers.size === order.request.questions.size;
    this.metrics.ended(failure ?? (isWhole ? 'answered' : 'partly_answered'));
    if (failure === 'postponed') return;
    this.tracing.record(() => spanOf({ ...order, operation: 'decision', startedAt }, { ...ended, error: failure }));
  }

  /** It throws only if the model was never asked. */
  private async askAndPay(order: ExecutionOrder, call: ModelCall): Promise<Execution | FailedExecution> {
    const { caller, model, request, requestId, appCall, onCost, namespaceId = caller.namespaceId } = order;
    const startedAt: number = performance.now();
    const elapsedMs = (): number => Math.round(performance.now() - startedAt);
    const settle: Settle = await this.meter.open({
      namespaceId,
      userId: caller.id,
      model,
      requestId,
      hasOwnKey: order.ownKey !== undefined,
      forecast: () => forecastOf(sizeOf(request)),
      appCall,
      onCost,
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
      const outcome: CallOutcome = { latencyMs: elapsedMs(), error: errorCodeOf(error) };
      return { error, costNanos: await settle({ ...billingOf(error, wasSent), outcome }) };
    }
    const waitedMs: number = performance.now() - askedAt;
    this.metrics.waited(waitedMs);

    const { answeredBy, usage, notes } = reply;
    const answers: Map<string, Answer> = validAnswers(request.questions, reply);
    const failed: boolean = answers.size < request.questions.size;
    const latencyMs: number = elapsedMs();
    const outcome: CallOutcome | undefined = failed
      ? { latencyMs, answeredBy, error: FAILURES.invalidReply.code }
      : appCall && this.appCalls.answered(appCall, order, { answers, answeredBy, latencyMs });
    const costNanos: number | undefined = await settle({ isPayable: true, usage, failed, outcome });
    if (failed && !order.acceptsPartial) return { error: new ExecutionError('invalidReply'), costNanos };
    if (order.receivedAt !== undefined) this.metrics.worked(performance.now() - order.receivedAt - waitedMs);
    return { answers, answeredBy, usage, notes, costNanos, latencyMs };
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
