import type { RuntimeTarget } from './chain.js';
import type { CannotRun, Situation } from './situation.js';
import type { StepFailure, MatchedRule } from './walk.js';

/**
 * Answered: `matched` or `skipped`. Not evaluated: `bypassed` goes ahead and `blocked` does not. `fallback` is what
 * happens with no usable answer, and whenever a runtime binding uses its fallback.
 */
export type Outcome = 'matched' | 'skipped' | 'fallback' | 'bypassed' | 'blocked';

export type Reason =
  | CannotRun
  | 'paused'
  | 'trigger_off'
  | 'trigger_all'
  | 'mentioned'
  | 'not_mentioned'
  | 'addressed_elsewhere'
  | 'direct_message'
  | 'joined_thread'
  | 'no_candidates'
  | 'session_pinned'
  | 'no_decision'
  | 'rule_matched'
  | 'already_addressed'
  | 'otherwise'
  | 'no_match'
  | 'do_not_trigger'
  | 'no_default_agent'
  | 'not_a_candidate'
  | 'model_down'
  | 'unavailable'
  | 'no_binding'
  | 'echo'
  | 'from_bot'
  | 'released'
  | 'dismissed'
  | 'deleted'
  | 'binding_removed';

/** What happens to one event, and why. Plain JSON. */
export interface Verdict {
  readonly outcome: Outcome;
  readonly reason: Reason;
  /** Who gets one delivery each, in rule order. The first owns a new thread. */
  readonly agents: readonly string[];
  /** Agents that were chosen but cannot take work. Nobody stands in for them. */
  readonly down: readonly string[];
  /** Always present for a runtime binding. */
  readonly runtime?: RuntimeTarget;
  /** The steps whose results counted. */
  readonly path: readonly string[];
  readonly matched: readonly MatchedRule[];
  /** The reached step that had no usable answer. */
  readonly failure?: StepFailure;
}

/** Whom a verdict chooses: agents, or for a runtime binding a runtime. */
export type Recipients = Partial<Pick<Verdict, 'agents' | 'runtime'>>;

const EXPLANATIONS: Record<Reason, string> = {
  pending_sync: 'The binding is saved but not yet applied',
  needs_review: 'The binding needs review',
  daemon_offline: "The binding's daemon is offline",
  unsupported: "The binding's daemon is too old to run it",
  access_revoked: 'The binding has lost access to a decision or its model',
  paused: 'The binding is paused',
  trigger_off: "The channel's trigger is off",
  trigger_all: 'The agent gets every message in this channel',
  mentioned: 'The message mentions the agent',
  not_mentioned: 'The message does not mention the agent',
  addressed_elsewhere: 'The message mentions only other agents',
  direct_message: 'Direct messages are not judged',
  joined_thread: 'The agent has already joined this thread',
  no_candidates: 'No watcher would take this event',
  session_pinned: 'The session already has its runtime',
  no_decision: 'The event went ahead as if there were no decision',
  rule_matched: 'A rule matched',
  already_addressed: 'The rules let the message through to the agents that it mentions or that have its thread',
  otherwise: 'No rule matched, so Otherwise applied',
  no_match: 'No rule matched',
  do_not_trigger: 'The rules that matched say to skip',
  no_default_agent: 'No rule matched, and there is no default agent',
  not_a_candidate: 'The rules named only agents that would not take this event',
  model_down: "The agent's daemon does not have the chosen model",
  unavailable: 'There was no usable answer',
  no_binding: 'No binding covers this channel or these repository events',
  echo: 'One of our own agents wrote it',
  from_bot: "A bot's message is kept as history only, unless the binding has judgeBots",
  released: 'A member released the message',
  dismissed: 'A member dismissed the message while it was held',
  deleted: 'Its sender deleted the message while it was held',
  binding_removed:
    'The binding that held the event was removed, so it went to those who would get it without a decision',
};

/** The reason as a sentence, for people. */
export function explain({ reason, failure }: Pick<Verdict, 'reason' | 'failure'>): string {
  return `${EXPLANATIONS[reason]}${failure === undefined ? '' : ` at step ${failure.step} (${failure.reason})`}.`;
}

export function verdictOf(
  { down = [] }: Pick<Situation, 'down'>,
  outcome: Outcome,
  reason: Reason,
  { agents = [], runtime }: Recipients = {},
): Verdict {
  const chosen: string[] = [...new Set(agents)];
  return {
    outcome,
    reason,
    ...(runtime && { runtime }),
    agents: chosen.filter((agent) => !down.includes(agent)),
    down: chosen.filter((agent) => down.includes(agent)),
    path: [],
    matched: [],
  };
}
