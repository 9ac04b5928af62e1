import { Injectable } from '@nestjs/common';
import { Raw } from 'typeorm';
import { type QuestionShape, shapeOf } from '../../gateway/decisions/question.js';
import type { Transaction } from '../../platform/database/database.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Extends } from '../../platform/extensions.js';
import type { Accepted, Member, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { type Agent, AGENT_USERS, AGENTS, type AgentUser } from '../agents/agent.js';
import { type Connector, CONNECTORS } from '../connectors/connector.js';
import { type Decision, DECISIONS, questionOf } from '../library/decision.js';
import { pathOf, stepsOf } from '../rules/chain.js';
import { fitProblems } from '../rules/fit.js';
import { assertNone } from '../rules/problem.js';
import { BindingPlaces } from './binding-places.js';
import { parseBindingSpec } from './binding-spec.js';
import { BindingStatuses } from './binding-statuses.js';
import type { BindingSpecDto } from './binding.dto.js';
import { type Binding, BINDINGS } from './binding.js';
import { strategyOf } from './uses/uses.js';

type Editor = Member & { readonly before?: Binding };

/** A binding's agents are all in its own namespace, so whoever may edit it may edit every one of them. */
@Injectable()
@Extends(AGENT_USERS)
export class BindingKind implements ResourceKind<Binding>, AgentUser {
  readonly name: string = BINDINGS.name;

  constructor(
    private readonly store: ResourceStore,
    private readonly places: BindingPlaces,
    private readonly statuses: BindingStatuses,
  ) {}

  async accept(saving: Saving<Binding>): Promise<Accepted<Binding>> {
    const accepted: Accepted<Binding> = await this.check(saving, saving.spec.value);
    await this.places.refuseOverlap({ ...accepted, namespaceId: saving.namespace.id, name: saving.name });
    return accepted;
  }

  /** Checks a spec against the decisions, agents and connector that it names. */
  async check(editor: Editor, json: unknown): Promise<Accepted<Binding>> {
    const { spec, chain, agents } = parseBindingSpec(json);
    const connectorId: number | undefined =
      spec.connector === undefined ? undefined : await this.connectorOf(editor, spec);
    const references: number[] = connectorId === undefined ? [] : [connectorId];
    for (const [agent, field] of agents)
      references.push((await this.store.referenced(AGENTS, editor, agent, field)).id);

    const shapes: Map<string, QuestionShape> = new Map();
    for (const [id, step] of chain === undefined ? [] : stepsOf(chain)) {
      const decision: Decision = await this.store.referenced(DECISIONS, editor, step.decision, [
        ...pathOf(id),
        'decision',
      ]);
      references.push(decision.id);
      shapes.set(id, shapeOf(questionOf(decision.state)));
    }
    if (chain !== undefined) assertNone(fitProblems(chain, shapes));
    return { spec, state: { connectorId, agents: agents.map(([agent]) => agent), shapes: [...shapes] }, references };
  }

  afterSave({ transaction, before }: Saving<Binding>, binding: Binding): Promise<void> {
    return this.places.store(transaction, binding, before);
  }

  async warningOnDelete(binding: Binding): Promise<string | undefined> {
    const { heldEvents, heldForPerson } = (await this.statuses.of([binding]))[0]!;
    if (heldEvents === heldForPerson) return undefined;
    return `Messages that it holds for a repair: ${heldEvents - heldForPerson}. Without it they go, unjudged, to the agents that would get them with no decision`;
  }

  async present(binding: Binding): Promise<Presented> {
    return (await this.presentAll([binding]))[0]!;
  }

  async presentAll(page: readonly Binding[]): Promise<Presented[]> {
    return (await this.statuses.of(page)).map((status) => ({ status }));
  }

  async usersOfName(transaction: Transaction, { namespaceId, name }: Agent): Promise<number[]> {
    const bindings: Binding[] = (await transaction.find(ResourceEntity, {
      select: { id: true, state: true },
      where: {
        namespaceId,
        kind: this.name,
        state: Raw((state) => `INSTR(${state}, :name) > 0`, { name: JSON.stringify(name) }),
      },
    })) as Binding[];
    return bindings.filter(({ state }) => state.agents.includes(name)).map(({ id }) => id);
  }

  private async connectorOf(editor: Editor, spec: BindingSpecDto): Promise<number> {
    const connector: Connector = await this.store.referenced(CONNECTORS, editor, spec.connector!, ['connector']);
    const { carries } = strategyOf(spec);
    if (connector.state.carries === carries) return connector.id;
    throw InvalidInput.at(
      ['connector'],
      `must be a connector to ${carries === 'chat' ? 'a chat platform' : 'a code host'}`,
    );
  }
}
