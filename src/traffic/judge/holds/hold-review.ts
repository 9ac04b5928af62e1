import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import { type Agent, AGENTS } from '../../../workbench/agents/agent.js';
import type { Coverage } from '../../../workbench/bindings/binding-places.js';
import type { Binding } from '../../../workbench/bindings/binding.js';
import { EvaluationEntity } from '../../../workbench/evaluations/history/evaluation.entity.js';
import { EventPath, type PlannedEvent } from '../../event-path.js';
import { EventLog } from '../../intake/event-log.js';
import type { EventEntity } from '../../intake/event.entity.js';
import { EventLoader } from '../event-loader.js';
import { Judge } from '../judge.js';
import type { StoredEvent } from '../loaded-event.js';
import { type PlannedEvaluation, type PlannedHold, unjudged } from '../plan.js';
import { mayStart, senderUnknownMessage } from '../screening.js';
import { HoldStore } from './hold-store.js';
import type { HoldEntity } from './hold.entity.js';

/** A held event, judged again. */
export interface Review extends PlannedEvent {
  readonly hold: HoldEntity;
  /** Present if it must stay where it is. */
  readonly stays?: PlannedHold;
}

export function isStale({ staleAt }: HoldEntity): boolean {
  return staleAt !== null && staleAt.getTime() <= Date.now();
}

/** Takes a held event through load and judge again, for the binding that holds it or whatever has taken its place. */
@Injectable()
export class HoldReview {
  constructor(
    private readonly database: Database,
    private readonly store: ResourceStore,
    private readonly log: EventLog,
    private readonly holds: HoldStore,
    private readonly loader: EventLoader,
    private readonly judge: Judge,
    private readonly path: EventPath,
  ) {}

  async of(hold: HoldEntity, signal: AbortSignal): Promise<Review> {
    const stored: EventEntity = (await this.log.find(hold.eventId))!;
    const load = async (): Promise<StoredEvent> =>
      this.loader.loadFor(stored, { ...(await this.coverageOf(hold, stored)), wasHeld: true });
    const judged: PlannedEvent = await this.path.plan(load, { signal, waits: 'here' });
    const { event, plan } = judged.event.bindings.length > 0 ? judged : await this.withoutBinding(hold, stored, signal);
    return {
      hold,
      event,
      plan,
      stays: plan.holds.find(({ bindingId, state }) => bindingId === hold.bindingId && state === 'in_line'),
    };
  }

  /** Its own binding while that still has the place. After that, those of the place that have not had the event. */
  private async coverageOf(hold: HoldEntity, stored: EventEntity): Promise<Coverage> {
    const { bindings, learned } = await this.loader.coverageOf(stored);
    const own: Binding[] = bindings.filter(({ id }) => id === hold.bindingId);
    if (own.length > 0) return { bindings: own, learned };

    const judged: EvaluationEntity[] = await this.database.read.find(EvaluationEntity, {
      select: { id: true, binding: true },
      where: { eventId: stored.id },
    });
    const holding: HoldEntity[] = await this.holds.ofEvents([stored.id]);
    const hasHad = ({ id, name }: Binding): boolean =>
      judged.some(({ binding }) => binding === name) || holding.some(({ bindingId }) => bindingId === id);
    return { bindings: bindings.filter((binding) => !hasHad(binding)), learned };
  }

  /** It goes to those who would have got it with no decision. If there are none, it waits for a person. */
  private async withoutBinding(hold: HoldEntity, stored: EventEntity, signal: AbortSignal): Promise<PlannedEvent> {
    const { namespaceId, bindingId, binding, watchers } = hold;
    const agents: Agent[] = [...(await this.store.findMany(AGENTS, namespaceId, watchers.agents)).values()];
    const event: StoredEvent = await this.loader.loadFor(stored, {
      bindings: [],
      release: { agents, authors: watchers.authors },
    });
    const held = (how: Pick<PlannedHold, 'state' | 'reason' | 'message'>): PlannedEvent => ({
      event,
      plan: { evaluations: [], holds: [{ ...how, bindingId, binding, watchers }] },
    });
    if (agents.length === 0)
      return held({
        state: 'for_person',
        reason: 'binding_removed',
        message: 'Its binding was removed, and no agent would get it by default',
      });
    if (event.senderUnknown !== undefined)
      return held({ state: 'in_line', reason: 'sender_unknown', message: senderUnknownMessage(event) });

    const names: string[] = agents.filter((agent) => mayStart(event, agent)).map(({ name }) => name);
    const release: PlannedEvaluation = unjudged(namespaceId, 'binding_removed', { binding: binding!, agents: names });
    return { event, plan: await this.judge.planRelease(event, release, agents, signal) };
  }
}
