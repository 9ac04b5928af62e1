import { Injectable } from '@nestjs/common';
import { AskLater, type StoredWork } from '../../gateway/decisions/admission/stored-work.js';
import type { Answer, AnswerNote } from '../../gateway/decisions/answer.js';
import { ExecutionError } from '../../gateway/decisions/execution-error.js';
import type { ExecutionOrder } from '../../gateway/decisions/execution-order.js';
import {
  type AdmittedExecution,
  costOfUnasked,
  type Execution,
  ExecutionService,
  type FailedExecution,
} from '../../gateway/decisions/execution.service.js';
import type { Relay } from '../../gateway/decisions/provider-client.js';
import type { Question } from '../../gateway/decisions/question.js';
import { ApiError } from '../../platform/errors/api-error.js';
import { executionIdOf, newRequestId } from '../../platform/http/request-id.js';
import type { JsonText } from '../../platform/json/json-text.js';
import { Settings } from '../../platform/settings/settings.js';
import type { Decision, RunnableDecision } from '../library/decision.js';
import type { Results } from '../rules/result.js';
import { budgetFor } from './context/budget.js';
import { buildContext, type Context } from './context/context-builder.js';
import type { ContextParts } from './context/context-parts.js';
import { explained, type ExplainedUnavailable, unavailabilityOf } from './unavailability.js';

/** By step id. One decision may serve several steps. */
export type StepDecisions = ReadonlyMap<string, RunnableDecision>;

export interface EvaluatorOptions {
  /** Whether the results so far settle the matter, so that a slow model of an unreached step delays nothing. */
  readonly isDecided?: (results: Results) => boolean;
  /** When the evaluation began, by `performance.now()`, if some of its time has gone on gathering context. */
  readonly startedAt?: number;
  readonly timeoutMs?: number;
  /** For stored work, which waits for room before its time starts. Asking may then throw `AskLater`. */
  readonly priority?: StoredWork['priority'];
  readonly signal?: AbortSignal;
  /** The daemon that makes the calls to which the team's provider key applies. */
  readonly relay?: Relay;
  /** For one decision that a program asks through the API. */
  readonly request?: Pick<ExecutionOrder, 'requestId' | 'appCall' | 'trace' | 'onCost'>;
}

export interface StepAnswer {
  readonly decision: Decision;
  readonly version: number | null;
  /** The catalog id of the model that was asked, and its own name for the version that answered. */
  readonly catalogId?: string;
  readonly answeredBy?: string;
  readonly result: Answer | ExplainedUnavailable;
  readonly note?: AnswerNote;
  /** When to ask again, if the server or the provider has said. */
  readonly retryAfterSeconds?: number;
}

export interface Asked {
  /** In the steps' order. One that was no longer needed when the matter was settled is absent. */
  readonly steps: ReadonlyMap<string, StepAnswer>;
  readonly state: JsonText;
  readonly context?: Context;
  readonly latencyMs: number;
  /** With an estimate for any part whose usage is unknown. Undefined if any part has no price. */
  readonly costNanos?: number;
  /** The daemon that made any of the calls. */
  readonly daemon?: string;
}

export function resultsOf(steps: ReadonlyMap<string, StepAnswer>): Results {
  return new Map([...steps].map(([id, { result }]) => [id, result]));
}

/** The one evaluator. Steps that share a model go out as one execution, and all executions share one deadline. */
@Injectable()
export class Evaluator {
  constructor(
    private readonly executions: ExecutionService,
    private readonly settings: Settings,
  ) {}

  /** Asks about an event, fitted into the budget of the steps' models. */
  async askAbout(steps: StepDecisions, parts: ContextParts, options: EvaluatorOptions = {}): Promise<Asked> {
    const context: Context = buildContext(parts, budgetFor(steps.values()));
    if (context.fits) return { ...(await this.ask(steps, context.state, options)), context };

    const cause: string = `The message takes ${context.bytes} bytes, and the model has room for ${Math.max(context.budget, 0)} beside the question`;
    return {
      steps: new Map(unanswered(steps, explained('unsupported_input', cause))),
      state: context.state,
      context,
      latencyMs: 0,
      costNanos: 0,
    };
  }

  /**
   * Asks about a state as it is. A model's failure is a result, never an exception. Stored work rejects with `AskLater`
   * if a model that it needs cannot be asked yet, and with the signal's reason if that stops it.
   */
  async ask(steps: StepDecisions, state: JsonText, options: EvaluatorOptions = {}): Promise<Asked> {
    const { startedAt = performance.now(), timeoutMs = this.settings.VERDICT_EVALUATION_TIMEOUT_MS } = options;
    const { priority, relay, signal: outer } = options;
    const remainingMs: number = Math.max(Math.ceil(startedAt + timeoutMs - performance.now()), 1);
    const stop: AbortController = new AbortController();
    // Not `AbortSignal.any`, which leaves a trace on a long-lived signal for each use.
    const onOuterAbort = (): void => stop.abort(outer?.reason);
    if (outer?.aborted) onOuterAbort();
    outer?.addEventListener('abort', onOuterAbort);
    // Stored work has its time from when each model has room, which only the execution knows.
    const timer: NodeJS.Timeout | undefined = priority
      ? undefined
      : setTimeout(() => stop.abort(new ExecutionError('timeout')), remainingMs);

    const stored: StoredWork | undefined = priority && { priority, timeoutMs: remainingMs };
    const groups: StepDecisions[] = byModel(steps);
    const orders: ExecutionOrder[] = groups.map((group) =>
      orderFor(group, state, { signal: stop.signal, relay, stored, ...options.request }),
    );
    try {
      const { answered, costs } = await this.askAll(groups, orders, stop, options);
      return {
        steps: new Map([...steps.keys()].filter((id) => answered.has(id)).map((id) => [id, answered.get(id)!])),
        state,
        latencyMs: Math.round(performance.now() - startedAt),
        costNanos: costs.includes(undefined) ? undefined : costs.reduce<number>((sum, cost) => sum + cost!, 0),
        daemon: [...steps.values()].some(({ ownKey }) => ownKey) ? relay?.name : undefined,
      };
    } finally {
      clearTimeout(timer);
      outer?.removeEventListener('abort', onOuterAbort);
    }
  }

  /** Runs the executions side by side, and stops those that the others' answers have made needless. */
  private async askAll(
    groups: readonly StepDecisions[],
    orders: readonly ExecutionOrder[],
    stop: AbortController,
    { isDecided, priority, signal: outer }: EvaluatorOptions,
  ): Promise<{ answered: Map<string, StepAnswer>; costs: (number | undefined)[] }> {
    const answered: Map<string, StepAnswer> = new Map();
    /** Why a model gave no result at all, not even an unavailable one. */
    const interruptions: unknown[] = [];
    let running: number = groups.length;
    let isSettled: boolean = false;

    const run = async (admitted: AdmittedExecution | FailedExecution, index: number): Promise<number | undefined> => {
      const ended: Execution | FailedExecution = 'error' in admitted ? admitted : await this.executions.run(admitted);
      running--;
      if (isSettled) return ended.costNanos;
      if ('error' in ended && priority && outer?.aborted) interruptions.push(outer.reason);
      else if ('error' in ended && !isUnavailability(ended.error, orders[index]!)) interruptions.push(ended.error);
      else {
        for (const [id, answer] of answersOf(groups[index]!, ended)) answered.set(id, answer);
        isSettled = running + interruptions.length > 0 && (isDecided?.(resultsOf(answered)) ?? false);
        if (isSettled) stop.abort(new ApiError(499, 'not_needed', 'The rules were settled without this answer'));
      }
      return ended.costNanos;
    };
    const costs: (number | undefined)[] = await Promise.all((await this.admitAll(orders)).map(run));
    if (interruptions.length > 0 && !isSettled) throw firstToThrow(interruptions);
    return { answered, costs };
  }

  /** If any of them must wait, none is run: its answer would be paid for now and again later. */
  private async admitAll(orders: readonly ExecutionOrder[]): Promise<(AdmittedExecution | FailedExecution)[]> {
    const all: (AdmittedExecution | FailedExecution)[] = await Promise.all(
      orders.map((order) =>
        this.executions.admit(order).catch((error: unknown) => ({ error, costNanos: costOfUnasked(order) })),
      ),
    );
    const waits: unknown[] = all.flatMap((each) =>
      'error' in each && each.error instanceof AskLater ? each.error : [],
    );
    if (waits.length === 0) return all;
    for (const each of all) if ('withdraw' in each) each.withdraw();
    throw firstToThrow(waits);
  }
}

/** An App that has met a limit hears so as on any other route, since no model was at fault. */
function isUnavailability(error: unknown, { appCall }: ExecutionOrder): boolean {
  return error instanceof ApiError && !(appCall && ['budget_exceeded', 'rate_limited'].includes(error.code));
}

/** A fault or an abort comes before a wait, and a long wait before a short one. */
function firstToThrow(errors: readonly unknown[]): unknown {
  const urgency = (error: unknown): number => (error instanceof AskLater ? error.waitMs : Number.MAX_VALUE);
  return errors.toSorted((a, b) => urgency(b) - urgency(a))[0];
}

function orderFor(group: StepDecisions, state: JsonText, how: Partial<ExecutionOrder>): ExecutionOrder {
  // Each step's own access has been checked. The call is made in the name of the first.
  const { runner: caller, model, ownKey, decision } = [...group.values()][0]!;
  const questions: Map<string, Question> = new Map(
    [...group.values()].map((step) => [step.decision.name, step.question]),
  );
  return {
    requestId: executionIdOf(newRequestId()),
    ...how,
    caller,
    model,
    request: { state, questions },
    namespaceId: decision.namespaceId,
    ownKey,
    acceptsPartial: true,
  };
}

function answersOf(group: StepDecisions, ended: Execution | FailedExecution): [string, StepAnswer][] {
  if ('error' in ended) {
    return unanswered(group, unavailabilityOf(ended.error), (ended.error as ApiError).retryAfterSeconds);
  }
  const { answers, answeredBy, notes } = ended;
  return [...group].map(([id, step]) => [
    id,
    {
      ...identityOf(step),
      answeredBy,
      result: answers.get(step.decision.name) ?? unavailabilityOf(new ExecutionError('invalidReply')),
      note: notes?.get(step.decision.name),
    },
  ]);
}

function byModel(steps: StepDecisions): StepDecisions[] {
  const groups: Map<number, Map<string, RunnableDecision>> = new Map();
  for (const [id, step] of steps)
    groups.set(step.model.id, (groups.get(step.model.id) ?? new Map<string, RunnableDecision>()).set(id, step));
  return [...groups.values()];
}

function unanswered(
  steps: StepDecisions,
  result: ExplainedUnavailable,
  retryAfterSeconds?: number,
): [string, StepAnswer][] {
  return [...steps].map(([id, step]) => [id, { ...identityOf(step), result, retryAfterSeconds }]);
}

function identityOf({ decision, version, model }: RunnableDecision): Omit<StepAnswer, 'result'> {
  return { decision, version, catalogId: model.catalogId };
}
