import { Injectable } from '@nestjs/common';
import { Database, isDuplicateKey } from '../../platform/database/database.js';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { BindingReadiness, type Readiness } from '../../workbench/bindings/binding-readiness.js';
import { type Binding, BINDINGS } from '../../workbench/bindings/binding.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { type Situation, usualAgents } from '../../workbench/rules/situation.js';
import { DeliveryEntity } from '../deliver/delivery.entity.js';
import { EventLog } from '../intake/event-log.js';
import type { EventEntity } from '../intake/event.entity.js';
import { audienceOf, unjudged } from './event-judge.js';
import { Handover, type Outcome } from './handover.js';
import { situationOf } from './occasion.js';
import { type LiveOccasion, OccasionsService } from './occasions.service.js';

/** Delivers a message after all, on a member's word. The record of the skip stays, and the release gets its own. */
@Injectable()
export class ReleaseService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly history: HistoryService,
    private readonly log: EventLog,
    private readonly readiness: BindingReadiness,
    private readonly occasions: OccasionsService,
    private readonly handover: Handover,
  ) {}

  async release(scope: Scope, evaluationId: number, wanted: readonly string[] | undefined): Promise<DeliveryEntity[]> {
    const { namespace } = await this.resources.member(scope, 'update');
    const { eventId, binding: name } = await this.history.get(scope, evaluationId);
    const event: EventEntity | undefined = eventId === null ? undefined : await this.log.find(eventId);
    const binding: Binding | undefined =
      name === null ? undefined : await this.store.find(BINDINGS, namespace.id, name);
    if (!event?.entry) throw conflict('This evaluation has no stored message to release');
    if (binding === undefined || binding.spec.use === 'runtime')
      throw conflict('This evaluation has no binding that could deliver its message');

    const readiness: Readiness = await this.readiness.of(binding);
    const occasion: LiveOccasion = await this.occasions.of(
      event,
      audienceOf(readiness.agents.values(), binding.spec.authors),
    );
    const recipients: Agent[] = recipientsOf(binding, readiness, situationOf(binding, readiness, occasion), wanted);
    const served: DeliveryEntity[] = await this.database.read.find(DeliveryEntity, {
      select: { agentId: true },
      where: { eventId: event.id },
    });
    const unserved: Agent[] = recipients.filter(({ id }) => !served.some(({ agentId }) => agentId === id));
    if (unserved.length === 0) throw alreadyDelivered();

    const released: Outcome = unjudged(namespace.id, 'released', unserved, binding.name);
    const outcome: Outcome = {
      ...released,
      record: { ...released.record, askedBy: scope.user.userName },
      historyLimit: binding.spec.history,
    };
    return this.database.write(await this.handover.prepare(occasion, [outcome])).catch((error: unknown) => {
      throw isDuplicateKey(error) ? alreadyDelivered() : error;
    });
  }
}

function recipientsOf(
  { spec }: Binding,
  { agents }: Readiness,
  situation: Situation,
  wanted: readonly string[] | undefined,
): Agent[] {
  const names: Set<string> = new Set(wanted ?? usualAgents(spec.use, situation));
  if (names.size === 0)
    throw InvalidInput.at(['agents'], 'must say who gets it, since the binding would send it to nobody by default');
  return [...names].map((name, index) => {
    if (agents.has(name) && (situation.candidates?.includes(name) ?? true)) return agents.get(name)!;
    throw InvalidInput.at(
      ['agents', index],
      "must be one of the binding's agents, and no daemon's if the event is a stranger's",
    );
  });
}

function alreadyDelivered(): Error {
  return conflict('That message already has a delivery to each of those agents. Redeliver it instead');
}
