import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { StoredWork } from '../../gateway/decisions/admission/stored-work.js';
import type { Answer, AnswerNote } from '../../gateway/decisions/answer.js';
import { ExecutionError } from '../../gateway/decisions/execution-error.js';
import { type Execution, executionIdOf, ExecutionService } from '../../gateway/decisions/execution.service.js';
import type { Relay } from '../../gateway/decisions/provider-client.js';
import type { Question } from '../../gateway/decisions/question.js';
import { ApiError } from '../../platform/errors/api-error.js';
import type { JsonText } from '../../platform/json/json-text.js';
import { Settings } from '../../platform/settings/settings.js';
import type { Decision, RunnableDecision } from '../library/decision.js';
import type { Results } from '../rules/result.js';
import { budgetFor } from './context/budget.js';
import { buildContext, type Context } from './context/context-builder.js';
import type { Material } from './context/material.js';
import { explained, type ExplainedUnavailable, unavailabilityOf } from './unavailability.js';

/** By step id. One decision may serve several steps. */
export type Steps = ReadonlyMap<string, RunnableDecision>;

export interface AskOptions {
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
}

export interface StepAnswer {
  readonly decision: Decision;
  readonly version: number | null;
  /** The catalog id of the model that was asked, and its own name for the version that answered. */
  readonly catalogId?: string;
  readonly answeredBy?: string;
  readonly result: Answer | ExplainedUnavailable;
  readonly note?: AnswerNote;
  /** If the server itself refused the call, when it will have room again. */
  readonly retryAfterSeconds?: number;
}

export interface Asked {
  /** In the steps' order. One that was no longer needed when the matter was settled is absent. */
  readonly steps: ReadonlyMap<string, StepAnswer>;
  readonly state: JsonText;
  readonly context?: Context;
  readonly latencyMs: number;
  /** Undefined when any part of it is unknown. */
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
  async askAbout(steps: Steps, material: Material, options: AskOptions = {}): Promise<Asked> {
    const context: Context = buildContext(material, budgetFor(steps.values()));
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

  /** Asks about a state as it is. A model's failure is a result, never an exception. */
  async ask(steps: Steps, state: JsonText, options: AskOptions = {}): Promise<Asked> {
    const {
      startedAt = performance.now(),
      timeoutMs = this.settings.VERDICT_EVALUATION_TIMEOUT_MS,
      isDecided,
    } = options;
    const stop: AbortController = new AbortController();
    // Not `AbortSignal.any`, which leaves a trace on a long-lived signal for each use.
    const onOuterAbort = (): void => stop.abort(options.signal?.reason);
    if (options.signal?.aborted) onOuterAbort();
    options.signal?.addEventListener('abort', onOuterAbort);
    const timer: NodeJS.Timeout = setTimeout(
      () => stop.abort(new ExecutionError('timeout')),
      startedAt + timeoutMs - performance.now(),
    );

    const answered: Map<string, StepAnswer> = new Map();
    const costs: (number | undefined)[] = [];
    let isSettled: boolean = false;
    const askModel = async (group: Steps): Promise<void> => {
      const { answers, costNanos } = await this.execute(group, state, stop.signal, options.relay);
      costs.push(costNanos);
      if (isSettled) return;
      for (const [id, answer] of answers) answered.set(id, answer);
      isSettled = answered.size < steps.size && (isDecided?.(resultsOf(answered)) ?? false);
      if (isSettled) stop.abort(new ApiError(499, 'not_needed', 'The rules were settled without this answer'));
    };
    await Promise.all(byModel(steps).map(askModel)).finally(() => {
      clearTimeout(timer);
      options.signal?.removeEventListener('abort', onOuterAbort);
    });

    return {
      steps: new Map([...steps.keys()].filter((id) => answered.has(id)).map((id) => [id, answered.get(id)!])),
      state,
      latencyMs: Math.round(performance.now() - startedAt),
      costNanos: costs.includes(undefined) ? undefined : costs.reduce<number>((sum, cost) => sum + cost!, 0),
      daemon: [...steps.values()].some(({ ownKey }) => ownKey) ? options.relay?.name : undefined,
    };
  }

  private async execute(
    group: Steps,
    state: JsonText,
    signal: AbortSignal,
    relay: Relay | undefined,
  ): Promise<{ answers: [string, StepAnswer][]; costNanos?: number }> {
    // Each step's own access has been checked. The call is made in the name of the first.
    const { runner: caller, model, ownKey, decision } = [...group.values()][0]!;
    const questions: Map<string, Question> = new Map(
      [...group.values()].map((step) => [step.decision.name, step.question]),
    );
    let execution: Execution;
    try {
      execution = await this.executions.execute({
        caller,
        model,
        request: { state, questions },
        requestId: executionIdOf(randomUUID().replaceAll('-', '')),
        signal,
        namespaceId: decision.namespaceId,
        ownKey,
        relay,
        acceptsPartial: true,
      });
    } catch (error: unknown) {
      return { answers: unanswered(group, unavailabilityOf(error), (error as ApiError).retryAfterSeconds) };
    }

    const { answers, answeredBy, notes, costNanos } = execution;
    const answerTo = (step: RunnableDecision): StepAnswer => ({
      ...identityOf(step),
      answeredBy,
      result: answers.get(step.decision.name) ?? unavailabilityOf(new ExecutionError('invalidReply')),
      note: notes?.get(step.decision.name),
    });
    return { answers: [...group].map(([id, step]) => [id, answerTo(step)]), costNanos };
  }
}

function byModel(steps: Steps): Steps[] {
  const groups: Map<number, Map<string, RunnableDecision>> = new Map();
  for (const [id, step] of steps)
    groups.set(step.model.id, (groups.get(step.model.id) ?? new Map<string, RunnableDecision>()).set(id, step));
  return [...groups.values()];
}

function unanswered(steps: Steps, result: ExplainedUnavailable, retryAfterSeconds?: number): [string, StepAnswer][] {
  return [...steps].map(([id, step]) => [id, { ...identityOf(step), result, retryAfterSeconds }]);
}

function identityOf({ decision, version, model }: RunnableDecision): Omit<StepAnswer, 'result'> {
  return { decision, version, catalogId: model.catalogId };
}
