import { Injectable } from '@nestjs/common';
import { type QuestionShape, shapeOf } from '../../gateway/decisions/question.js';
import { Database } from '../../platform/database/database.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Accepted, Member, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { AGENTS } from '../agents/agent.js';
import { type Connector, CONNECTORS } from '../connectors/connector.js';
import { type Decision, DECISIONS, questionOf } from '../library/decision.js';
import { pathOf, stepsOf } from '../rules/chain.js';
import { fitProblems } from '../rules/fit.js';
import { assertNone } from '../rules/problem.js';
import { BindingPlaces } from './binding-places.js';
import { BindingReadiness } from './binding-readiness.js';
import { parseBindingSpec } from './binding-spec.js';
import type { BindingSpecDto } from './binding.dto.js';
import { type Binding, BINDINGS } from './binding.js';

type Editor = Member & { readonly before?: Binding };

/** A binding's agents are all in its own namespace, so whoever may edit it may edit every one of them. */
@Injectable()
export class BindingKind implements ResourceKind<Binding> {
  readonly name: string = BINDINGS.name;

  constructor(
    private readonly database: Database,
    private readonly store: ResourceStore,
    private readonly places: BindingPlaces,
    private readonly readiness: BindingReadiness,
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

  async present(binding: Binding): Promise<Presented> {
    const { status: state, problems } = await this.readiness.of(binding);
    return {
      status: { state, problems, heldEvents: await this.database.read.countBy('events', { heldBy: binding.id }) },
    };
  }

  private async connectorOf(editor: Editor, { connector: name, use }: BindingSpecDto): Promise<number> {
    const connector: Connector = await this.store.referenced(CONNECTORS, editor, name!, ['connector']);
    if ((connector.state.carries === 'repositories') === (use === 'repository')) return connector.id;
    throw InvalidInput.at(
      ['connector'],
      use === 'repository' ? 'must be a connector to a code host' : 'must be a connector to a chat platform',
    );
  }
}
