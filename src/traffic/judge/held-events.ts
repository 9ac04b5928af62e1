import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../platform/database/database.js';
import { updateRow } from '../../platform/database/rows.js';
import { JobQueue } from '../../platform/queue/job-queue.js';
import type { Job } from '../../platform/queue/job.entity.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { type Agent, AGENTS } from '../../workbench/agents/agent.js';
import { BindingPlaces } from '../../workbench/bindings/binding-places.js';
import { BindingReadiness } from '../../workbench/bindings/binding-readiness.js';
import type { Binding } from '../../workbench/bindings/binding.js';
import { EvaluationEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { CANNOT_RUN } from '../../workbench/rules/situation.js';
import type { Reason } from '../../workbench/rules/verdict.js';
import { DeliveryEntity } from '../deliver/delivery.entity.js';
import { type EventDetail, EventEntity } from '../intake/event.entity.js';
import { audienceOf, EventJudge, type Ruling, unjudged } from './event-judge.js';
import { type LiveOccasion, OccasionsService } from './occasions.service.js';

const HELD_QUEUE: string = 'held events';
/** A repair can come from many sides, such as a role, a whitelist or a daemon, so the head of the line just looks again. */
const RECHECK_MS: number = 1000;
const FIRST_ATTEMPT_WAIT_MS: number = 500;

type Hold = Extract<Ruling, { heldBy: unknown }>;

/** Repository events that wait, in one lane for each binding, until it can run again or is removed. */
@Injectable()
export class HeldEvents {
  constructor(
    private readonly database: Database,
    private readonly queue: JobQueue,
    private readonly store: ResourceStore,
    private readonly places: BindingPlaces,
    private readonly readiness: BindingReadiness,
    private readonly occasions: OccasionsService,
    private readonly judge: EventJudge,
  ) {
    queue.register({ queue: HELD_QUEUE, concurrency: 32, concurrencyInGroup: 8, handle: (job) => this.release(job) });
  }

  /** A new event must not overtake those that its binding still holds. */
  async aheadOf(event: EventEntity): Promise<Hold | undefined> {
    if (event.content.repository === undefined || event.content.isEcho) return undefined;
    const [binding] = await this.places.ofEvent(event);
    const first: EventEntity | null | undefined =
      binding &&
      (await this.database.read.findOne(EventEntity, {
        select: { id: true, detail: true },
        where: { heldBy: binding.id },
        order: { id: 'ASC' },
      }));
    return first ? { heldBy: binding!, reason: first.detail.hold!.reason as Reason } : undefined;
  }

  async hold(transaction: Transaction, event: EventEntity, { heldBy: binding, reason }: Hold): Promise<void> {
    const hold: EventDetail['hold'] = {
      binding: binding.name,
      reason,
      watchers: binding.state.agents,
      authors: binding.spec.authors,
    };
    await updateRow(transaction, EventEntity, event, { status: 'held', heldBy: binding.id, detail: { hold } });
    // One job for each held event. It releases whichever came first, since they may have been held out of order.
    await this.queue.add(transaction, {
      queue: HELD_QUEUE,
      subjectId: binding.id,
      groupId: event.namespaceId,
      lane: `held by ${binding.id}`,
    });
  }

  private async release(job: Job): Promise<void> {
    const event: EventEntity = await this.database.read.findOneOrFail(EventEntity, {
      where: { heldBy: job.subjectId },
      order: { id: 'ASC' },
    });
    const [binding] = await this.places.ofEvent(event);
    // Judging may ask the code host about the sender, which is not to be done every second.
    if (binding !== undefined && (await this.stillHolds(binding))) return this.queue.postpone(job, RECHECK_MS);
    const ruling: Ruling = binding === undefined ? await this.toFormerWatchers(event) : await this.judge.judge(event);
    if (!('store' in ruling)) return this.queue.postpone(job, RECHECK_MS);

    await this.previousHasLeft(event.namespaceId, binding?.name ?? event.detail.hold!.binding);
    return this.queue.finish(job, ruling.store);
  }

  private async stillHolds(binding: Binding): Promise<boolean> {
    const { status } = await this.readiness.of(binding);
    return binding.spec.mode !== 'observe' && CANNOT_RUN.some((each) => each === status);
  }

  private async toFormerWatchers(event: EventEntity): Promise<Ruling> {
    const { binding, watchers, authors } = event.detail.hold!;
    const agents: Agent[] = [...(await this.store.findMany(AGENTS, event.namespaceId, watchers)).values()];
    const occasion: LiveOccasion = await this.occasions.of(event, audienceOf(agents, authors));
    const recipients: Agent[] = agents.filter(({ spec }) => occasion.isTrusted || spec.daemon === undefined);
    return this.judge.settle(occasion, [unjudged(event.namespaceId, 'binding_removed', recipients, binding)]);
  }

  /** Different issues are different lanes, so without a short wait a backlog could reach an agent out of order. */
  private async previousHasLeft(namespaceId: number, binding: string): Promise<void> {
    const previous: EvaluationEntity | null = await this.database.read.findOne(EvaluationEntity, {
      select: { id: true },
      where: { namespaceId, binding, source: 'binding' },
      order: { id: 'DESC' },
    });
    if (previous === null) return;
    const isUnsent = (): Promise<boolean> =>
      this.database.read.existsBy(DeliveryEntity, { evaluationId: previous.id, attempts: 0 });
    const giveUpAt: number = Date.now() + FIRST_ATTEMPT_WAIT_MS;
    while (Date.now() < giveUpAt && (await isUnsent())) await setTimeout(10);
  }
}
