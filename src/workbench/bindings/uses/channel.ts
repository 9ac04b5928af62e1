import type { FieldProblem } from '../../../platform/errors/invalid-input.js';
import { chainReader, readCondition } from '../../rules/chain-reader.js';
import type { ChannelChain, Gate } from '../../rules/chain.js';
import * as read from '../../rules/readers.js';
import type { JsonReader } from '../../rules/readers.js';
import type { Situation } from '../../rules/situation.js';
import { type Reason, type Recipients, type Verdict, verdictOf } from '../../rules/verdict.js';
import {
  type AgentFacts,
  type BindingSpec,
  type BindingUse,
  deletedAmong,
  type EventFacts,
  skipped,
} from './binding-use.js';
import { channelProblems, CHAT_FIELDS, chatPlaces } from './chat.js';
import type { Warning } from './warning.js';

const gate: JsonReader<Gate> = read.fields<Gate>({
  when: readCondition,
  onMatch: read.optional(read.name),
  onMiss: read.optional(read.name),
});

/** A gate: one agent gets a channel's message, or does not. */
export const CHANNEL: BindingUse<ChannelChain> = {
  requiredFields: ['connector', 'agent'],
  optionalFields: [...CHAT_FIELDS, 'trigger'],
  carries: 'chat',
  readRules: chainReader(gate, gate),
  ruleCountProblems: () => [],

  *specProblems(spec: BindingSpec): Generator<FieldProblem> {
    if ((spec.trigger ?? 'decision') === 'decision' && spec.decision === undefined)
      yield { path: ['decision'], problem: 'is required' };
    yield* channelProblems(spec);
  },

  *warnings({ trigger = 'decision', decision }: BindingSpec): Generator<Warning> {
    if (trigger !== 'decision' && decision !== undefined) yield { code: 'decision_unasked', subject: trigger };
  },

  places: chatPlaces,
  placeInWords: 'one of these channels',
  sharesPlaceWith: (spec, other) => other.use === spec.use && other.agent !== spec.agent,

  situationOf(
    { agent, trigger }: BindingSpec,
    agents: readonly AgentFacts[],
    event: EventFacts,
  ): Omit<Situation, 'status'> {
    // A mention of the shared account is meant for every agent behind it, unless the message names one.
    const mentions: readonly string[] = event.mentionsOurAccount && event.named.length === 0 ? [agent!] : event.named;
    const thread: Situation['thread'] = { agents: event.thread.map((each) => each.agent) };
    return { agent, trigger, mentions, thread, direct: event.isDirect, down: deletedAmong(agents) };
  },

  screen(situation: Situation): Verdict | undefined {
    const { status, agent, trigger = 'decision', direct, mentions = [], thread } = situation;
    const block = (reason: Reason): Verdict => verdictOf(situation, 'blocked', reason);
    const pass = (reason: Reason): Verdict => verdictOf(situation, 'bypassed', reason, itsAgent(situation));
    const isMentioned: boolean = mentions.some((name) => name === agent);

    if (status === 'paused') return block(status);
    if (trigger === 'off') return block('trigger_off');
    if (direct) return pass('direct_message');
    if (trigger === 'decision' && status !== 'ready') return block(status);
    if (thread?.agents.some((name) => name === agent)) return pass('joined_thread');
    if (mentions.length > 0 && !isMentioned) return block('addressed_elsewhere');
    if (trigger === 'mention') return isMentioned ? pass('mentioned') : block('not_mentioned');
    return trigger === 'all' ? pass('trigger_all') : undefined;
  },

  follows: 'every match',
  conclude: (situation, _chain, found) =>
    found.missed ? skipped(situation, found) : verdictOf(situation, 'matched', 'rule_matched', itsAgent(situation)),
  withoutAnswer: itsAgent,
};

function itsAgent({ agent }: Situation): Recipients {
  return { agents: agent === undefined ? [] : [agent] };
}
