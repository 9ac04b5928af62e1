import { Injectable } from '@nestjs/common';
import type { Relay } from '../../gateway/decisions/provider-client.js';
import { shapeOf } from '../../gateway/decisions/question.js';
import { fieldName } from '../../platform/errors/invalid-input.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Agent, AGENTS } from '../agents/agent.js';
import { DaemonsService, type LinkedDaemon } from '../agents/daemons/daemons.service.js';
import type { Offer } from '../agents/daemons/presence.js';
import type { StepDecisions } from '../evaluations/evaluator.js';
import { DecisionAccess } from '../library/decision-access.js';
import {
  type Decision,
  DECISIONS,
  type PreparedDecision,
  questionOf,
  type RunnableDecision,
} from '../library/decision.js';
import { type Chain, stepsOf } from '../rules/chain.js';
import { reviewProblems, type Shapes } from '../rules/fit.js';
import type { BindingStatus, Situation } from '../rules/situation.js';
import { type BindingContent, chainOf } from './binding.js';
import { type AgentFacts, deletedAmong, type EventFacts } from './uses/binding-use.js';
import { strategyOf } from './uses/uses.js';

/** A binding with all that it needs to run, read just now. */
export interface LoadedBinding extends BindingContent {
  readonly status: BindingStatus;
  /** Why it cannot run, or which of its daemons cannot work. */
  readonly problems: readonly string[];
  /** Those of its agents that exist, by name. */
  readonly agents: ReadonlyMap<string, Agent>;
  readonly agentFacts: readonly AgentFacts[];
  /** Every step, when it is ready. */
  readonly steps: StepDecisions;
  /** The daemon that serves all of its agents, and so may evaluate for it. */
  readonly relay?: Relay;
}

/** What some bindings of one namespace name, each read once. */
interface Named {
  readonly agents: ReadonlyMap<string, Agent>;
  readonly daemons: ReadonlyMap<string, LinkedDaemon>;
  readonly decisions: ReadonlyMap<string, PreparedDecision>;
}

export function situationOf({ spec, status, agentFacts }: LoadedBinding, event: EventFacts): Situation {
  return { status, ...strategyOf(spec).situationOf(spec, agentFacts, event) };
}

/** Works out whether bindings can run. It does so afresh for each read and each event, so it is never stale. */
@Injectable()
export class BindingLoader {
  constructor(
    private readonly store: ResourceStore,
    private readonly access: DecisionAccess,
    private readonly daemons: DaemonsService,
  ) {}

  async load(binding: BindingContent): Promise<LoadedBinding> {
    return (await this.loadAll([binding]))[0]!;
  }

  /** They must be of one namespace. */
  async loadAll(bindings: readonly BindingContent[]): Promise<LoadedBinding[]> {
    if (bindings.length === 0) return [];
    const named: Named = await this.read(bindings[0]!.namespaceId, bindings);
    return bindings.map((binding) => this.assemble(binding, named));
  }

  private async read(namespaceId: number, bindings: readonly BindingContent[]): Promise<Named> {
    const agentNames: Set<string> = new Set(bindings.flatMap(({ state }) => state.agents));
    const decisionNames: Set<string> = new Set(bindings.flatMap((binding) => [...decisionNamesOf(binding).values()]));
    const agents: Map<string, Agent> = await this.store.findMany(AGENTS, namespaceId, [...agentNames]);
    const decisions: Decision[] =
      decisionNames.size === 0
        ? []
        : [...(await this.store.findMany(DECISIONS, namespaceId, [...decisionNames])).values()];
    const prepared: PreparedDecision[] = await this.access.prepareAll(decisions);
    return {
      agents,
      daemons: await this.daemons.of([...agents.values()]),
      decisions: new Map(prepared.map((each) => [each.decision.name, each])),
    };
  }

  private assemble(binding: BindingContent, named: Named): LoadedBinding {
    const { id, namespaceId, name, spec, state } = binding;
    const agents: Map<string, Agent> = new Map(
      state.agents.flatMap((agent) => (named.agents.has(agent) ? [[agent, named.agents.get(agent)!] as const] : [])),
    );
    const agentFacts: AgentFacts[] = state.agents.map((agent) => factsOf(agent, named));
    const stopped = (status: BindingStatus, problems: readonly string[]): LoadedBinding => ({
      id,
      namespaceId,
      name,
      spec,
      state,
      agents,
      agentFacts,
      status,
      problems,
      steps: new Map(),
    });
    if (spec.paused) return stopped('paused', []);

    const decisions: Map<string, PreparedDecision> = new Map(
      [...decisionNamesOf(binding)].flatMap(([step, decision]) =>
        named.decisions.has(decision) ? [[step, named.decisions.get(decision)!] as const] : [],
      ),
    );
    const toReview: string[] = [
      ...deletedAmong(agentFacts).map((agent) => `The agent '${agent}' has been deleted`),
      ...misfitsOf(binding, decisions),
    ];
    if (toReview.length > 0)
      return stopped(
        'needs_review',
        toReview.map((problem) => `${problem}. Correct the binding and save it`),
      );

    const steps: Map<string, RunnableDecision> = new Map();
    for (const [step, prepared] of decisions) {
      if (prepared.status !== 'ready')
        return stopped('access_revoked', [`Decision '${prepared.decision.name}': ${prepared.message}`]);
      steps.set(step, prepared);
    }
    const { state: status, problems, relay } = this.daemons.availabilityOf([...agents.values()], named.daemons);
    return status === 'ready' ? { ...stopped(status, problems), steps, relay } : stopped(status, problems);
  }
}

/** With another trigger, a gate's decision is only kept for later. */
function chainInUse(binding: BindingContent): Chain | undefined {
  return (binding.spec.trigger ?? 'decision') === 'decision' && !binding.spec.paused ? chainOf(binding) : undefined;
}

/** By step. */
function decisionNamesOf(binding: BindingContent): Map<string, string> {
  const chain: Chain | undefined = chainInUse(binding);
  return new Map(chain && [...stepsOf(chain)].map(([step, { decision }]) => [step, decision]));
}

function misfitsOf(binding: BindingContent, decisions: ReadonlyMap<string, PreparedDecision>): string[] {
  const chain: Chain | undefined = chainInUse(binding);
  if (chain === undefined) return [];
  const shapes: Shapes = new Map(
    [...decisions].map(([step, each]) => [
      step,
      shapeOf(each.status === 'ready' ? each.question : questionOf(each.decision.state)),
    ]),
  );
  return reviewProblems(chain, new Map(binding.state.shapes), shapes).map(
    ({ path, problem }) => `${fieldName(path)} ${problem}`,
  );
}

function factsOf(name: string, { agents, daemons }: Named): AgentFacts {
  const daemon: string | undefined = agents.get(name)?.spec.daemon;
  const offer: Offer | undefined = daemons.get(daemon ?? '')?.presence?.commands?.get(name);
  return {
    name,
    isDeleted: !agents.has(name),
    isOnDaemon: daemon !== undefined,
    models: typeof offer === 'object' ? offer : undefined,
  };
}
