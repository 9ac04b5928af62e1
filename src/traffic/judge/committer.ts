import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../platform/database/database.js';
import { ExtensionPoint, Extensions } from '../../platform/extensions.js';
import { BindingPlaces } from '../../workbench/bindings/binding-places.js';
import type { HistoryEntry } from '../../workbench/evaluations/context/context-parts.js';
import type { StepDecisions } from '../../workbench/evaluations/evaluator.js';
import { EvaluationRecorder } from '../../workbench/evaluations/history/evaluation-recorder.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import type { Reason } from '../../workbench/rules/verdict.js';
import { DeliveryStore } from '../deliver/delivery-store.js';
import type { DeliveryEntity } from '../deliver/delivery.entity.js';
import { ConversationHistory } from '../intake/conversation-history.js';
import { EventLog, type EventProgress } from '../intake/event-log.js';
import { type EventEntity, keyOf } from '../intake/event.entity.js';
import { deliveryPayload } from './delivery-payload.js';
import { HoldStore } from './holds/hold-store.js';
import type { HoldEntity } from './holds/hold.entity.js';
import type { StoredEvent } from './loaded-event.js';
import type { Plan, PlannedDelivery, PlannedEvaluation } from './plan.js';
import { ThreadStore } from './thread-store.js';

/** A later module that follows live events. It runs in the transaction that stores each, so it only notes work. */
export interface EvaluationListener {
  onEvaluation(transaction: Transaction, evaluation: Evaluation): Promise<void>;
}

export const EVALUATION_LISTENERS: ExtensionPoint<EvaluationListener> = new ExtensionPoint();

/** What a plan puts an end to: the event's wait for its first judgement, one hold, or for a skipped message nothing. */
export type EndedWait = 'pending' | HoldEntity | undefined;

/** The last step of an event's path: it writes a plan, all in the caller's transaction. */
@Injectable()
export class Committer {
  constructor(
    private readonly log: EventLog,
    private readonly history: ConversationHistory,
    private readonly places: BindingPlaces,
    private readonly holds: HoldStore,
    private readonly threads: ThreadStore,
    private readonly recorder: EvaluationRecorder,
    private readonly deliveries: DeliveryStore,
    private readonly extensions: Extensions,
  ) {}

  /** The deliveries that it made, or undefined if the event or its hold has been dealt with meanwhile. */
  async commit(
    transaction: Transaction,
    event: StoredEvent,
    plan: Plan,
    ends: EndedWait,
  ): Promise<DeliveryEntity[] | undefined> {
    const { stored, learned } = event;
    const progress: EventProgress | undefined = await this.log.lock(transaction, stored.id);
    if (progress === undefined || (typeof ends === 'object' && !(await this.holds.remove(transaction, ends))))
      return undefined;

    const made: DeliveryEntity[] = [];
    for (const planned of plan.evaluations) {
      const evaluation: Evaluation = await this.record(transaction, event, planned);
      for (const delivery of planned.deliveries)
        made.push(await this.deliver(transaction, event, delivery, evaluation, planned.binding?.steps));
    }
    for (const hold of plan.holds) await this.holds.add(transaction, stored, hold);
    if (learned !== undefined) await this.places.learn(transaction, learned);

    // An edit has asked for it to be judged again, and a job for that is waiting.
    if (progress.status === 'pending' && (ends !== 'pending' || progress.edits !== stored.edits)) return made;
    const mayBeHeld: boolean = ends !== 'pending' || stored.edits > 0;
    if (plan.holds.length > 0 || (mayBeHeld && (await this.holds.holds(transaction, stored.id))))
      await this.log.hold(transaction, stored);
    else await this.log.close(transaction, { ...stored, ...progress }, 'settled');
    return made;
  }

  private async deliver(
    transaction: Transaction,
    event: StoredEvent,
    { agent, historyLimit, runtime: chosen }: PlannedDelivery,
    evaluation: Evaluation,
    steps: StepDecisions = new Map(),
  ): Promise<DeliveryEntity> {
    const { stored, keepsText, isTrusted } = event;
    // A runtime is on record once, from when it was chosen.
    if (chosen !== undefined && chosen.action.reason !== 'session_pinned')
      await this.record(transaction, event, chosen);
    const runtime: RuntimeTarget | null = await this.threads.join(
      transaction,
      stored,
      agent.name,
      chosen?.action.runtime ?? null,
    );
    const runtimeReason: Reason | undefined =
      runtime === null ? undefined : (chosen?.action.reason ?? 'session_pinned');

    // Read only now, so that messages which were judged side by side do not each carry the same earlier ones.
    const historyAfter: number = await this.deliveries.lastEventTo(transaction, agent.name, stored.conversationKey);
    const limit: number = keepsText ? historyLimit : 0;
    const history: HistoryEntry[] =
      historyAfter >= stored.id - 1
        ? []
        : await this.history.forAgent(
            transaction,
            agent.name,
            stored.conversationKey,
            [[historyAfter, stored.id - 1]],
            limit,
          );

    const publicId: string = deliveryIdOf(stored, agent.name);
    return this.deliveries.add(transaction, agent, stored, {
      publicId,
      evaluationId: evaluation.id,
      isFromStranger: !isTrusted,
      runtime,
      historyAfter: Math.min(historyAfter, stored.id - 1),
      historyLimit: limit,
      payload: deliveryPayload(publicId, {
        event,
        agent: agent.name,
        history,
        runtime,
        runtimeReason,
        evaluation,
        steps,
      }),
    });
  }

  private async record(
    transaction: Transaction,
    { stored, content }: StoredEvent,
    { record }: PlannedEvaluation,
  ): Promise<Evaluation> {
    const evaluation: Evaluation = await this.recorder.record(transaction, {
      ...record,
      source: 'binding',
      eventId: stored.id,
      title: content.message.text,
    });
    for (const listener of this.extensions.of(EVALUATION_LISTENERS))
      await listener.onEvaluation(transaction, evaluation);
    return evaluation;
  }
}

/** Made from the event and the agent's name, so the two never have a second id, whatever is lost and done again. */
function deliveryIdOf({ identity, id, createdAt }: EventEntity, agent: string): string {
  return `msg_${keyOf(id, identity, createdAt.toISOString(), agent).slice(0, 32)}`;
}
