import type { FieldProblem } from '../../../platform/errors/invalid-input.js';
import { routingReader } from '../../rules/chain-reader.js';
import type { SharedBotChain } from '../../rules/chain.js';
import type { Situation } from '../../rules/situation.js';
import { tooManyInChain } from '../../rules/structure.js';
import { type Reason, type Recipients, type Verdict, verdictOf } from '../../rules/verdict.js';
import { namedAgents, type Walk } from '../../rules/walk.js';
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

/** Several agents stand behind one account, and each message goes to any number of them. */
export const SHARED_BOT: BindingUse<SharedBotChain> = {
  requiredFields: ['connector', 'decision'],
  optionalFields: [...CHAT_FIELDS, 'agents', 'defaultAgent', 'channelDefaults'],
  carries: 'chat',
  readRules: routingReader(['default', 'skip']),
  ruleCountProblems: tooManyInChain,

  *specProblems(spec: BindingSpec): Generator<FieldProblem> {
    yield* channelProblems(spec);
    for (const [channel, agent] of Object.entries(spec.channelDefaults ?? {})) {
      if (typeof agent !== 'string' || !spec.channels?.includes(channel))
        yield {
          path: ['channelDefaults', channel],
          problem: "must give an agent's name for one of the binding's channels",
        };
    }
  },

  *warnings(spec: BindingSpec): Generator<Warning> {
    const lacking: string | undefined = spec.channels?.find((channel) => defaultAgentIn(spec, channel) === undefined);
    if (lacking !== undefined && spec.rules?.otherwise === 'default')
      yield { code: 'no_default_for_otherwise', subject: lacking };
    if (lacking !== undefined && spec.mode === 'observe')
      yield { code: 'no_default_while_observing', subject: lacking };
    if (spec.directMessages && spec.defaultAgent === undefined) yield { code: 'no_default_for_direct' };
  },

  places: chatPlaces,
  placeInWords: 'one of these channels',

  situationOf(spec: BindingSpec, agents: readonly AgentFacts[], event: EventFacts): Omit<Situation, 'status'> {
    const isOurs = (name: string): boolean => agents.some((agent) => agent.name === name);
    return {
      direct: event.isDirect,
      thread: { agents: event.thread.map(({ agent }) => agent).filter(isOurs) },
      mentions: event.named.filter(isOurs),
      defaultAgent: defaultAgentIn(spec, event.channel),
      down: deletedAmong(agents),
    };
  },

  screen(situation: Situation): Verdict | undefined {
    const { status, direct } = situation;
    if (direct && status !== 'paused')
      return verdictOf(situation, 'bypassed', 'direct_message', withoutAnswer(situation));
    return status === 'ready' ? undefined : verdictOf(situation, 'blocked', status);
  },

  follows: 'every match',

  conclude(situation: Situation, { rules }: SharedBotChain, found: Walk): Verdict {
    const deliver = (reason: Reason, agents: string[]): Verdict => verdictOf(situation, 'matched', reason, { agents });
    const named: string[] = namedAgents(found);
    const isOtherwise: boolean = found.missed && rules.otherwise === 'default';
    if (named.length === 0 && !isOtherwise) return skipped(situation, found);

    // The rules say whether a mention or a reply goes through, but never turn it to someone else.
    if (addressed(situation).length > 0) return deliver('already_addressed', addressed(situation));
    const added: string[] = isOtherwise ? byDefault(situation) : [];
    if (named.length > 0) return deliver('rule_matched', [...named, ...added]);
    return added.length > 0 ? deliver('otherwise', added) : verdictOf(situation, 'skipped', 'no_default_agent');
  },

  withoutAnswer,
};

function withoutAnswer(situation: Situation): Recipients {
  return { agents: addressed(situation).length > 0 ? addressed(situation) : byDefault(situation) };
}

/** The agents that a message is already meant for. */
function addressed({ thread, mentions = [] }: Situation): string[] {
  return [...(thread?.agents ?? []), ...mentions];
}

function byDefault({ defaultAgent }: Situation): string[] {
  return defaultAgent === undefined ? [] : [defaultAgent];
}

function defaultAgentIn({ channelDefaults = {}, defaultAgent }: BindingSpec, channel: string): string | undefined {
  return Object.hasOwn(channelDefaults, channel) ? (channelDefaults[channel] as string) : defaultAgent;
}
