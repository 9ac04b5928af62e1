import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { marksFor } from '../../platform/database/rows.js';
import type { Agent } from '../../workbench/agents/agent.js';
import { BindingPlaces } from '../../workbench/bindings/binding-places.js';
import { BindingReadiness, type Readiness } from '../../workbench/bindings/binding-readiness.js';
import type { Binding } from '../../workbench/bindings/binding.js';
import { isHeld } from '../../workbench/rules/screen.js';
import { type Reason, type Verdict, verdictOf } from '../../workbench/rules/verdict.js';
import { EventLog } from '../intake/event-log.js';
import type { EventEntity } from '../intake/event.entity.js';
import { BindingJudge, type Judgement } from './binding-judge.js';
import { Handover, type Outcome, outcomeOf, type Store } from './handover.js';
import { type Audience, type LiveOccasion, OccasionsService } from './occasions.service.js';

/** An edit during an evaluation has the event judged again, but a stream of edits must not hold it for ever. */
const MAX_ROUNDS: number = 3;

export type Ruling = { readonly heldBy: Binding; readonly reason: Reason } | { readonly store: Store };

/** An outcome that no rule was asked about. */
export function unjudged(
  namespaceId: number,
  reason: Reason,
  recipients: readonly Agent[] = [],
  binding?: string,
): Outcome {
  const outcome: Verdict['outcome'] = recipients.length > 0 ? 'bypassed' : 'blocked';
  const verdict: Verdict = verdictOf(
    { outcome, reason, agents: recipients.map(({ name }) => name) },
    { status: 'ready' },
  );
  return { record: { namespaceId, binding, outcome, reason, verdict }, recipients };
}

export function audienceOf(agents: Iterable<Agent>, authors?: readonly string[]): Audience {
  const all: Agent[] = [...agents];
  return { agents: all.map(({ name }) => name), hasDaemon: all.some(({ spec }) => spec.daemon !== undefined), authors };
}

/** Judges one stored event by all the bindings of its place. */
@Injectable()
export class EventJudge {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly places: BindingPlaces,
    private readonly readiness: BindingReadiness,
    private readonly occasions: OccasionsService,
    private readonly bindingJudge: BindingJudge,
    private readonly handover: Handover,
  ) {}

  async judge(event: EventEntity, round: number = 1): Promise<Ruling> {
    const { namespaceId, content } = event;
    const bindings: Binding[] = await this.places.ofEvent(event);
    const readiness: Readiness[] = await Promise.all(bindings.map((binding) => this.readiness.of(binding)));
    const agents: Agent[] = readiness.flatMap((each) => [...each.agents.values()]);
    const occasion: LiveOccasion = await this.occasions.of(event, audienceOf(agents, bindings[0]?.spec.authors));
    if (bindings.length === 0)
      return this.settle(occasion, [unjudged(namespaceId, content.isEcho ? 'echo' : 'no_binding')]);

    const outcomes: Outcome[] = [];
    const judging: Promise<Judgement>[] = [];
    for (const [index, binding] of bindings.entries()) {
      const ignoredAs: Reason | undefined = reasonToIgnore(event, binding);
      if (ignoredAs !== undefined) outcomes.push(unjudged(namespaceId, ignoredAs, [], binding.name));
      else judging.push(this.bindingJudge.judge(binding, readiness[index]!, occasion));
    }
    const judgements: Judgement[] = await Promise.all(judging);

    const held: Judgement | undefined = judgements.find(({ binding, action }) => isHeld(binding.spec.use, action));
    if (held !== undefined) return { heldBy: held.binding as Binding, reason: held.action.reason };
    if (round < MAX_ROUNDS && (await this.wasEdited(judgements))) return this.judge(event, round + 1);
    return this.settle(occasion, [...outcomes, ...judgements.map(outcomeOf)]);
  }

  async settle(occasion: LiveOccasion, outcomes: readonly Outcome[]): Promise<{ store: Store }> {
    const handOver: Store = await this.handover.prepare(occasion, outcomes);
    const store: Store = async (transaction) => {
      await this.log.close(transaction, occasion.stored, 'settled');
      return handOver(transaction);
    };
    return { store };
  }

  /** Whether a binding's rules or a question changed while the model was answering. A new display name does not count. */
  private async wasEdited(judgements: readonly Judgement[]): Promise<boolean> {
    const used: Map<number, string> = new Map();
    for (const { binding, readiness } of judgements.filter(({ asked }) => asked !== undefined)) {
      used.set((binding as Binding).id, JSON.stringify(binding.spec));
      for (const { decision } of readiness.steps.values()) used.set(decision.id, JSON.stringify(decision.state));
    }
    if (used.size === 0) return false;

    const now: { id: number; content: string }[] = await this.database.query(
      `SELECT id, CASE kind WHEN 'Binding' THEN spec ELSE state END AS content FROM resources WHERE id IN (${marksFor([...used])})`,
      [...used.keys()],
    );
    return now.length < used.size || now.some(({ id, content }) => content !== used.get(id));
  }
}

/** Two bots that answered each other would never stop. On a code host a bot's pull request is work like any other. */
function reasonToIgnore({ content }: EventEntity, { spec }: Binding): Reason | undefined {
  if (content.isEcho) return 'echo';
  return content.message.sender.isBot && spec.use !== 'repository' && !spec.judgeBots ? 'from_bot' : undefined;
}
