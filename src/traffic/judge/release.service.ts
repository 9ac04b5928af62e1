import { Injectable } from '@nestjs/common';
import { Database, isDuplicateKey } from '../../platform/database/database.js';
import { ApiError, conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import type { Member } from '../../resources/resource-kind.js';
import { missingReference, ResourceStore } from '../../resources/resource-store.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Agent, AGENTS } from '../../workbench/agents/agent.js';
import { situationOf } from '../../workbench/bindings/binding-loader.js';
import { type Binding, BINDINGS } from '../../workbench/bindings/binding.js';
import type { EventFacts } from '../../workbench/bindings/uses/binding-use.js';
import { usualAgents } from '../../workbench/bindings/uses/verdicts.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import type { DeliveryEntity } from '../deliver/delivery.entity.js';
import { EventLog } from '../intake/event-log.js';
import type { EventEntity } from '../intake/event.entity.js';
import { Committer } from './committer.js';
import { EventLoader, type Release } from './event-loader.js';
import type { HoldEntity } from './holds/hold.entity.js';
import { Judge } from './judge.js';
import type { StoredEvent } from './loaded-event.js';
import { type Plan, type PlannedEvaluation, unjudged } from './plan.js';
import { mayStart, senderUnknownMessage } from './screening.js';

export interface MemberRelease extends Release {
  readonly member: Member;
  readonly stored: EventEntity;
  /** The binding to name on its record. */
  readonly binding?: string;
}

/** Delivers a message after all, on a member's word. The record of a skip stays, and the release gets its own. */
@Injectable()
export class ReleaseService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly history: HistoryService,
    private readonly log: EventLog,
    private readonly loader: EventLoader,
    private readonly judge: Judge,
    private readonly committer: Committer,
  ) {}

  async release(scope: Scope, evaluationId: number, wanted: readonly string[] | undefined): Promise<DeliveryEntity[]> {
    const member: Member = await this.resources.member(scope, 'update');
    const { eventId, binding: name } = await this.history.get(scope, evaluationId);
    const stored: EventEntity | undefined = eventId === null ? undefined : await this.log.find(eventId);
    if (!stored?.entry) throw noMessage();

    const bindings: readonly Binding[] = await this.bindingsFor(stored, name);
    const known: Map<string, Agent> = await this.store.findMany(
      AGENTS,
      stored.namespaceId,
      bindings.flatMap(({ state }) => state.agents),
    );
    const agents: Agent[] = (wanted ?? (await this.usualAgentsOf(stored, bindings, known))).map((agent, index) => {
      if (known.has(agent)) return known.get(agent)!;
      throw InvalidInput.at(['agents', index], "must be one of the binding's agents");
    });
    if (agents.length === 0)
      throw InvalidInput.at(['agents'], 'must say who gets it, since the binding would send it to nobody by default');

    const binding: Binding = bindings.find(({ state }) => state.agents.includes(agents[0]!.name))!;
    const made: DeliveryEntity[] | undefined = await this.deliver(
      { member, stored, agents, authors: binding.spec.authors, binding: binding.name },
      [binding],
    );
    if (made === undefined) throw noMessage();
    return made;
  }

  async agentsNamed({ namespace }: Member, names: readonly string[]): Promise<Agent[]> {
    if (names.length === 0) throw InvalidInput.at(['agents'], 'must name an agent, or be left out');
    const found: Map<string, Agent> = await this.store.findMany(AGENTS, namespace.id, names);
    const missing: number = names.findIndex((name) => !found.has(name));
    if (missing !== -1) throw missingReference(['agents', missing], 'an existing Agent of this namespace');
    return names.map((name) => found.get(name)!);
  }

  /** Makes the plan for a release, and commits it. Undefined if the event or its hold is gone. */
  async deliver(
    { member, stored, binding, ...release }: MemberRelease,
    bindings: readonly Binding[],
    ends?: HoldEntity,
  ): Promise<DeliveryEntity[] | undefined> {
    const event: StoredEvent = await this.loader.loadFor(stored, { bindings, release });
    const barred: number = release.agents.findIndex((agent) => !mayStart(event, agent));
    if (barred !== -1 && event.senderUnknown !== undefined)
      throw new ApiError(503, 'service_unavailable', senderUnknownMessage(event), { retryable: true });
    if (barred !== -1)
      throw InvalidInput.at(['agents', barred], `must be no daemon's agent, since event ${stored.id} is a stranger's`);

    const agents: string[] = release.agents.map(({ name }) => name).filter((name) => !event.served.includes(name));
    if (agents.length === 0 && ends === undefined) throw alreadyDelivered();
    const record: PlannedEvaluation = unjudged(stored.namespaceId, 'released', {
      binding,
      agents,
      askedBy: member.user.userName,
    });
    const plan: Plan = await this.judge.planRelease(event, record, release.agents);
    return this.database
      .write((transaction) => this.committer.commit(transaction, event, plan, ends), 'grouped')
      .catch((error: unknown) => {
        throw isDuplicateKey(error) ? alreadyDelivered() : error;
      });
  }

  /** The binding that judged it. If none did, or that one is gone, those that cover its place now. */
  private async bindingsFor(stored: EventEntity, name: string | null): Promise<readonly Binding[]> {
    const own: Binding | undefined =
      name === null ? undefined : await this.store.find(BINDINGS, stored.namespaceId, name);
    if (own !== undefined && own.spec.connector === undefined)
      throw conflict('A runtime binding delivers nothing, so it has nothing to release');
    const bindings: readonly Binding[] = own === undefined ? (await this.loader.coverageOf(stored)).bindings : [own];
    if (bindings.length > 0) return bindings;
    const { repository, conversation } = stored.content;
    throw conflict(
      `No binding covers ${repository?.name ?? `the channel ${conversation.id}`}. Bind it, and then release the message`,
      'no_binding',
    );
  }

  private async usualAgentsOf(
    stored: EventEntity,
    bindings: readonly Binding[],
    known: ReadonlyMap<string, Agent>,
  ): Promise<string[]> {
    const event: StoredEvent = await this.loader.loadFor(stored, {
      bindings,
      release: { agents: [...known.values()], authors: bindings[0]!.spec.authors },
    });
    // If the host has not said who the sender is, `deliver` refuses rather than leave the daemons' agents out.
    const facts: EventFacts = { ...event, isTrusted: event.isTrusted || event.senderUnknown !== undefined };
    return [
      ...new Set(event.bindings.flatMap((binding) => usualAgents(binding.spec, situationOf(binding, facts)))),
    ].filter((name) => known.has(name));
  }
}

function noMessage(): Error {
  return conflict('This evaluation has no stored message to release', 'no_text');
}

function alreadyDelivered(): Error {
  return conflict(
    'That message already has a delivery to each of those agents. Redeliver it instead',
    'already_delivered',
  );
}
