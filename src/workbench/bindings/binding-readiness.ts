import { Injectable } from '@nestjs/common';
import type { Relay } from '../../gateway/decisions/provider-client.js';
import { type QuestionShape, shapeOf } from '../../gateway/decisions/question.js';
import { fieldName } from '../../platform/errors/invalid-input.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Agent, AGENTS } from '../agents/agent.js';
import { DaemonsService } from '../agents/daemons/daemons.service.js';
import type { Steps } from '../evaluations/evaluator.js';
import { DecisionAccess } from '../library/decision-access.js';
import {
  type Decision,
  DECISIONS,
  questionOf,
  type RevokedDecision,
  type RunnableDecision,
} from '../library/decision.js';
import { type Chain, stepsOf } from '../rules/chain.js';
import { reviewProblems } from '../rules/fit.js';
import type { BindingStatus } from '../rules/situation.js';
import { type BindingContent, chainOf } from './binding.js';

export interface Readiness {
  readonly status: BindingStatus;
  readonly problems: readonly string[];
  /** Those of its agents that exist, by name. */
  readonly agents: ReadonlyMap<string, Agent>;
  /** Every step, when it is ready. */
  readonly steps: Steps;
  /** The daemon that serves all of its agents, and so may evaluate for it. */
  readonly relay?: Relay;
}

/** Whether a binding can run. It is worked out afresh for each read and each event, so it is never stale. */
@Injectable()
export class BindingReadiness {
  constructor(
    private readonly store: ResourceStore,
    private readonly access: DecisionAccess,
    private readonly daemons: DaemonsService,
  ) {}

  async of(binding: BindingContent): Promise<Readiness> {
    const { namespaceId, spec, state } = binding;
    const agents: Map<string, Agent> = await this.store.findMany(AGENTS, namespaceId, state.agents);
    const stopped = (status: BindingStatus, problems: readonly string[]): Readiness => ({
      status,
      problems,
      agents,
      steps: new Map(),
    });
    if (spec.paused) return stopped('paused', []);

    // With another trigger, a gate's decision is only kept for later.
    const chain: Chain | undefined = (spec.trigger ?? 'decision') === 'decision' ? chainOf(binding) : undefined;
    const decisions: Map<string, Decision> =
      chain === undefined ? new Map<string, Decision>() : await this.decisionsOf(namespaceId, chain);
    const shapes: Map<string, QuestionShape> = new Map(
      [...decisions].map(([step, decision]) => [step, shapeOf(questionOf(decision.state))]),
    );
    const toReview: string[] = [
      ...state.agents.filter((name) => !agents.has(name)).map((name) => `The agent '${name}' has been deleted`),
      ...(chain === undefined ? [] : reviewProblems(chain, new Map(state.shapes), shapes)).map(
        ({ path, problem }) => `${fieldName(path)} ${problem}`,
      ),
    ];
    if (toReview.length > 0)
      return stopped(
        'needs_review',
        toReview.map((problem) => `${problem}. Correct the binding and save it`),
      );

    const steps: Map<string, RunnableDecision> = new Map();
    for (const [step, decision] of decisions) {
      const prepared: RunnableDecision | RevokedDecision = await this.access.prepare(decision);
      if (prepared.status !== 'ready')
        return stopped('access_revoked', [`Decision '${decision.name}': ${prepared.message}`]);
      steps.set(step, prepared);
    }
    const { state: status, problems, relay } = await this.daemons.availabilityOf([...agents.values()]);
    return status === 'ready' ? { status, problems, agents, steps, relay } : stopped(status, problems);
  }

  private async decisionsOf(namespaceId: number, chain: Chain): Promise<Map<string, Decision>> {
    const names: [string, string][] = [...stepsOf(chain)].map(([step, { decision }]) => [step, decision]);
    const byName: Map<string, Decision> = await this.store.findMany(
      DECISIONS,
      namespaceId,
      names.map(([, name]) => name),
    );
    return new Map(names.filter(([, name]) => byName.has(name)).map(([step, name]) => [step, byName.get(name)!]));
  }
}
