import { Injectable } from '@nestjs/common';
import type { Transaction } from '../../platform/database/database.js';
import { findRows, insertRow, updateRow } from '../../platform/database/rows.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { BindingPlaces } from '../../workbench/bindings/binding-places.js';
import { BindingReadiness } from '../../workbench/bindings/binding-readiness.js';
import type { Binding } from '../../workbench/bindings/binding.js';
import type { Entry } from '../../workbench/evaluations/context/material.js';
import type { Steps } from '../../workbench/evaluations/evaluator.js';
import { EvaluationRecorder, type NewEvaluation } from '../../workbench/evaluations/history/evaluation-recorder.js';
import type { Evaluation } from '../../workbench/evaluations/history/evaluation.entity.js';
import type { RuntimeTarget } from '../../workbench/rules/chain.js';
import { DeliveriesService } from '../deliver/deliveries.service.js';
import type { DeliveryEntity } from '../deliver/delivery.entity.js';
import { EventLog } from '../intake/event-log.js';
import { ThreadAgentEntity } from '../intake/event.entity.js';
import { BindingJudge, type Judgement, recordOf } from './binding-judge.js';
import { deliveryPayload } from './delivery-payload.js';
import { JudgementListeners } from './judgement-listeners.js';
import type { LiveOccasion } from './occasions.service.js';

const MAX_UNSEEN: number = 50;

/** One record of why something or nothing happens to an event, and who gets it for that reason. */
export interface Outcome {
  readonly record: Omit<NewEvaluation, 'source'>;
  readonly recipients: readonly Agent[];
  readonly steps?: Steps;
  readonly historyLimit?: number;
}

export type Store = (transaction: Transaction) => Promise<DeliveryEntity[]>;

interface Recipient {
  readonly agent: Agent;
  readonly historyLimit: number;
  /** Present when the agent joins the thread now and has a binding that chooses its runtime. */
  readonly selection?: Judgement;
}

export function outcomeOf(judgement: Judgement): Outcome {
  const { action, readiness, binding } = judgement;
  const recipients: Agent[] = action.agents.flatMap((name) => readiness.agents.get(name) ?? []);
  return { record: recordOf(judgement), recipients, steps: readiness.steps, historyLimit: binding.spec.history };
}

/** Turns outcomes into records and deliveries. All that takes time is done first, so that one short write stores them. */
@Injectable()
export class Handover {
  constructor(
    private readonly log: EventLog,
    private readonly places: BindingPlaces,
    private readonly readiness: BindingReadiness,
    private readonly judge: BindingJudge,
    private readonly recorder: EvaluationRecorder,
    private readonly deliveries: DeliveriesService,
    private readonly listeners: JudgementListeners,
  ) {}

  async prepare(occasion: LiveOccasion, outcomes: readonly Outcome[]): Promise<Store> {
    const recipients: Recipient[][] = await Promise.all(
      outcomes.map((outcome) =>
        Promise.all(outcome.recipients.map((agent) => this.recipient(occasion, agent, outcome.historyLimit))),
      ),
    );
    return async (transaction) => {
      const made: DeliveryEntity[] = [];
      for (const [index, { record, steps = new Map() }] of outcomes.entries()) {
        const evaluation: Evaluation = await this.record(transaction, occasion, record);
        for (const recipient of recipients[index]!)
          made.push(await this.deliver(transaction, occasion, recipient, evaluation, steps));
      }
      return made;
    };
  }

  private async recipient(occasion: LiveOccasion, agent: Agent, historyLimit: number = MAX_UNSEEN): Promise<Recipient> {
    const hasJoined: boolean = occasion.joined.some(({ agentId }) => agentId === agent.id);
    const binding: Binding | undefined = hasJoined
      ? undefined
      : await this.places.ofRuntime(agent.namespaceId, agent.name);
    return {
      agent,
      historyLimit: Math.min(historyLimit, MAX_UNSEEN),
      selection: binding && (await this.judge.judge(binding, await this.readiness.of(binding), occasion)),
    };
  }

  private async deliver(
    transaction: Transaction,
    occasion: LiveOccasion,
    recipient: Recipient,
    evaluation: Evaluation,
    steps: Steps,
  ): Promise<DeliveryEntity> {
    const { id: eventId, conversationKey, threadKey } = occasion.stored;
    const { agent, historyLimit } = recipient;
    // Read only now, so that messages which were judged side by side do not each carry the same earlier ones.
    const history: Entry[] = await this.log.unseenBy(transaction, agent.id, occasion.stored, historyLimit);
    const runtime: RuntimeTarget | null = await this.join(transaction, occasion, recipient);
    return this.deliveries.add(transaction, {
      agent,
      eventId,
      evaluationId: evaluation.id,
      conversationKey,
      threadKey,
      isFromStranger: !occasion.isTrusted,
      payloadFor: (id) => deliveryPayload(id, { occasion, agent: agent.name, history, runtime, evaluation, steps }),
    });
  }

  /** An agent keeps the runtime that it joined a thread with, whatever is edited later. */
  private async join(
    transaction: Transaction,
    occasion: LiveOccasion,
    { agent, selection }: Recipient,
  ): Promise<RuntimeTarget | null> {
    const { namespaceId, threadKey } = occasion.stored;
    const activeAt: Date = new Date();
    const [joined] = await findRows(transaction, ThreadAgentEntity, 'thread_key = ? AND agent_id = ?', [
      threadKey,
      agent.id,
    ]);
    if (joined !== undefined) return (await updateRow(transaction, ThreadAgentEntity, joined, { activeAt })).runtime;
    if (selection !== undefined) await this.record(transaction, occasion, recordOf(selection));
    const runtime: RuntimeTarget | null = selection?.action.runtime ?? null;
    await insertRow(transaction, ThreadAgentEntity, {
      namespaceId,
      threadKey,
      agentId: agent.id,
      agent: agent.name,
      runtime,
      activeAt,
    });
    return runtime;
  }

  private async record(
    transaction: Transaction,
    { stored, event }: LiveOccasion,
    record: Outcome['record'],
  ): Promise<Evaluation> {
    const title: string = event.repository?.subject.title ?? event.message.text;
    const evaluation: Evaluation = await this.recorder.record(transaction, {
      ...record,
      source: 'binding',
      eventId: stored.id,
      title,
    });
    await this.listeners.notify(transaction, evaluation);
    return evaluation;
  }
}
