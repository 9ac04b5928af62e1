import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { AskLater } from '../../gateway/decisions/admission/stored-work.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { BindingLoader, type LoadedBinding, situationOf } from '../../workbench/bindings/binding-loader.js';
import { chainOf } from '../../workbench/bindings/binding.js';
import { awaitedSteps, decide, screen } from '../../workbench/bindings/uses/verdicts.js';
import { type Asked, Evaluator, resultsOf } from '../../workbench/evaluations/evaluator.js';
import type { Chain } from '../../workbench/rules/chain.js';
import type { Situation } from '../../workbench/rules/situation.js';
import type { Verdict } from '../../workbench/rules/verdict.js';
import { contextOf } from './context-of-event.js';
import type { LoadedEvent } from './loaded-event.js';
import { isHold, type Plan, type PlannedDelivery, type PlannedEvaluation, type PlannedHold, unjudged } from './plan.js';
import { evaluationOf, evaluationOrHold, screenEvent } from './screening.js';

/** The most earlier messages that a delivery carries. */
const MAX_UNSEEN: number = 50;

export interface JudgeOptions {
  readonly signal?: AbortSignal;
  /**
   * How an event deals with a model that cannot be asked yet. A preview is told so at once. A stored event waits, in the
   * queue if it may leave: `plan` then rejects with `AskLater`.
   */
  readonly waits: 'never' | 'here' | 'in the queue';
}

/** The second step of an event's path: it asks the models and applies the rules. It writes nothing. */
@Injectable()
export class Judge {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly bindings: BindingLoader,
  ) {}

  async plan(event: LoadedEvent, options: JudgeOptions): Promise<Plan> {
    const { namespaceId, content, bindings } = event;
    if (bindings.length === 0)
      return { evaluations: [unjudged(namespaceId, content.isEcho ? 'echo' : 'no_binding')], holds: [] };

    const screened: ReturnType<typeof screenEvent>[] = bindings.map((binding) => screenEvent(event, binding));
    const isAskedOnce: boolean = screened.filter((each) => each === undefined).length <= 1;
    const planned: (PlannedEvaluation | PlannedHold)[] = await Promise.all(
      bindings.map(
        async (binding, index) =>
          screened[index] ??
          evaluationOrHold(event, await this.ask(event, binding, isAskedOnce ? options : staying(options))),
      ),
    );
    // After an edit, an agent that has the message already does not get it again.
    const isServed = ({ action: { agents } }: PlannedEvaluation): boolean =>
      agents.length > 0 && agents.every((agent) => event.served.includes(agent));
    const evaluations: PlannedEvaluation[] = planned.flatMap((each) => (isHold(each) || isServed(each) ? [] : each));
    return {
      evaluations: await Promise.all(
        evaluations.map((each) =>
          this.withDeliveries(event, each, [...(each.binding?.agents.values() ?? [])], options),
        ),
      ),
      holds: planned.filter(isHold),
    };
  }

  /** The plan for an event that goes to these agents with no rule asked. Only their runtimes are judged. */
  async planRelease(
    event: LoadedEvent,
    release: PlannedEvaluation,
    agents: readonly Agent[],
    signal?: AbortSignal,
  ): Promise<Plan> {
    const ofBinding: LoadedBinding | undefined = event.bindings.find(({ name }) => name === release.record.binding);
    return {
      evaluations: [
        await this.withDeliveries(event, { ...release, binding: ofBinding }, agents, { signal, waits: 'here' }),
      ],
      holds: [],
    };
  }

  private async withDeliveries(
    event: LoadedEvent,
    evaluation: PlannedEvaluation,
    agents: readonly Agent[],
    options: JudgeOptions,
  ): Promise<PlannedEvaluation> {
    const historyLimit: number = Math.min(evaluation.binding?.spec.history ?? MAX_UNSEEN, MAX_UNSEEN);
    const recipients: Agent[] = evaluation.action.agents.flatMap((name) =>
      event.served.includes(name) ? [] : (agents.find((agent) => agent.name === name) ?? []),
    );
    const deliveries: PlannedDelivery[] = await Promise.all(
      recipients.map(async (agent) => ({ agent, historyLimit, runtime: await this.runtimeFor(event, agent, options) })),
    );
    return { ...evaluation, deliveries };
  }

  private async runtimeFor(
    event: LoadedEvent,
    { name }: Agent,
    options: JudgeOptions,
  ): Promise<PlannedEvaluation | undefined> {
    const binding: LoadedBinding | undefined = event.runtimes.find(({ spec }) => spec.agent === name);
    // An agent that joined the thread before it had such a binding goes on as it began.
    if (binding === undefined || event.thread.some(({ agent, runtime }) => agent === name && !runtime))
      return undefined;
    return this.ask(event, binding, staying(options));
  }

  private async ask(event: LoadedEvent, binding: LoadedBinding, options: JudgeOptions): Promise<PlannedEvaluation> {
    const situation: Situation = situationOf(binding, event);
    const screened: Verdict | undefined = screen(binding.spec, situation);
    if (screened !== undefined) return evaluationOf(binding, situation, screened);

    const chain: Chain = chainOf(binding)!;
    try {
      const asked: Asked = await this.evaluator.askAbout(binding.steps, contextOf(event, binding, situation), {
        startedAt: performance.now() - event.surroundings.spentMs,
        isDecided: (results) => awaitedSteps(chain, results).length === 0,
        relay: binding.relay,
        signal: options.signal,
        priority: options.waits === 'never' ? undefined : 'event',
      });
      return evaluationOf(binding, situation, decide(chain, situation, resultsOf(asked.steps)), asked);
    } catch (error: unknown) {
      if (!(error instanceof AskLater) || options.waits !== 'here') throw error;
      await setTimeout(error.waitMs, undefined, { signal: options.signal });
      // Access may have been taken away meanwhile.
      return this.ask(event, await this.bindings.load(binding), options);
    }
  }
}

/** Going back to the queue would throw away answers that have been paid for. */
function staying(options: JudgeOptions): JudgeOptions {
  return options.waits === 'never' ? options : { ...options, waits: 'here' };
}
