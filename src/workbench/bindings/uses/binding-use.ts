import type { FieldProblem } from '../../../platform/errors/invalid-input.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import type { Chain, RuntimeTarget, Use } from '../../rules/chain.js';
import type { JsonReader } from '../../rules/readers.js';
import type { RepositoryEvents, Situation, Trigger } from '../../rules/situation.js';
import type { RuleCounter } from '../../rules/structure.js';
import { type Recipients, type Verdict, verdictOf } from '../../rules/verdict.js';
import type { Following, Walk } from '../../rules/walk.js';
import type { Warning } from './warning.js';

/** A binding as its author wrote it. Which fields it may have depends on its use. */
export interface BindingSpec {
  readonly use: Use;
  readonly mode?: 'enforce' | 'observe';
  readonly history?: number;
  readonly paused?: boolean;
  readonly connector?: string;
  readonly channels?: readonly string[];
  readonly directMessages?: boolean;
  readonly judgeBots?: boolean;
  readonly trigger?: Trigger;
  readonly repository?: string;
  readonly events?: RepositoryEvents;
  readonly authors?: readonly string[];
  readonly agent?: string;
  readonly agents?: readonly string[];
  readonly defaultAgent?: string;
  readonly channelDefaults?: JsonObject;
  readonly decision?: string;
  readonly rules?: JsonObject;
  readonly steps?: JsonObject;
}

/** One of a binding's agents, as it is now. */
export interface AgentFacts {
  readonly name: string;
  readonly isDeleted: boolean;
  readonly isOnDaemon: boolean;
  /** The models that its daemon has, if the daemon says. */
  readonly models?: readonly string[];
}

/** What bindings need to know of an event, beside what the model says about it. */
export interface EventFacts {
  readonly channel: string;
  readonly isDirect?: boolean;
  /** The agents that the message names, and whether it mentions the account that they all speak as. */
  readonly named: readonly string[];
  readonly mentionsOurAccount: boolean;
  /** The agents that have the thread, its owner first, each with the runtime that it keeps there. */
  readonly thread: readonly { readonly agent: string; readonly runtime?: RuntimeTarget | null }[];
  /** Whether the sender may start a command on a team's machine. */
  readonly isTrusted: boolean;
}

/** All that sets one use of a binding apart. It is pure, so live events, previews, replays and the console share it. */
export interface BindingUse<Rules extends Chain = Chain> {
  /** Beside those that every binding has. */
  readonly requiredFields: readonly (keyof BindingSpec)[];
  readonly optionalFields: readonly (keyof BindingSpec)[];
  /** What its connector must carry. A use with no connector follows its agent everywhere. */
  readonly carries?: 'chat' | 'repositories';
  readonly readRules: JsonReader<Omit<Rules, 'use'>>;
  readonly ruleCountProblems: RuleCounter;
  specProblems?(spec: BindingSpec): Iterable<FieldProblem>;
  /** What is accepted but has no effect. */
  warnings?(spec: BindingSpec, agents: readonly AgentFacts[]): Iterable<Warning>;

  /** Where it applies, and those places in words. */
  places(spec: BindingSpec, connectorId: number): string[];
  readonly placeInWords: string;
  /** Whether it may have a place that this other binding has. */
  sharesPlaceWith?(spec: BindingSpec, other: BindingSpec): boolean;

  situationOf(spec: BindingSpec, agents: readonly AgentFacts[], event: EventFacts): Omit<Situation, 'status'>;
  /** The verdict on an event that needs no model. */
  screen(situation: Situation, chain: Rules | undefined): Verdict | undefined;
  readonly follows: Following;
  /** The verdict once every reached step has its answer. */
  conclude(situation: Situation, chain: Rules, found: Walk): Verdict;
  /** Who gets an event that no answer decides. */
  withoutAnswer(situation: Situation, chain: Rules | undefined): Recipients;
}

export function deletedAmong(agents: readonly AgentFacts[]): string[] {
  return agents.filter(({ isDeleted }) => isDeleted).map(({ name }) => name);
}

/** The verdict when the answers choose nobody. */
export function skipped(situation: Situation, { missed }: Walk): Verdict {
  return verdictOf(situation, 'skipped', missed ? 'no_match' : 'do_not_trigger');
}
