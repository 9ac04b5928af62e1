import type { RuntimeTarget } from './chain.js';

export type CannotRun = 'pending_sync' | 'needs_review' | 'daemon_offline' | 'unsupported' | 'access_revoked';
export type BindingStatus = 'ready' | 'paused' | CannotRun;
export type RepositoryEvents = 'issues' | 'pull_requests';

export type Trigger = 'decision' | 'mention' | 'all' | 'off';

const CANNOT_RUN: readonly CannotRun[] = [
  'pending_sync',
  'needs_review',
  'daemon_offline',
  'unsupported',
  'access_revoked',
];
export const BINDING_STATUSES: readonly BindingStatus[] = ['ready', 'paused', ...CANNOT_RUN];
export const TRIGGERS: readonly Trigger[] = ['decision', 'mention', 'all', 'off'];

/** All that is known of one event and its binding, apart from the rules and the answers. */
export interface Situation {
  readonly status: BindingStatus;
  /** Channel: the agent behind the gate, and what wakes it (by default, the decision). */
  readonly agent?: string;
  readonly trigger?: Trigger;
  /** Chat: whether this is a one-to-one conversation. */
  readonly direct?: boolean;
  /** Chat: the agents that the message addresses. For a shared bot, only its own. */
  readonly mentions?: readonly string[];
  /** Chat: the agents that already have the thread, its owner first. */
  readonly thread?: { readonly agents: readonly string[] };
  /** Shared bot: who takes what nobody else is named for. */
  readonly defaultAgent?: string;
  /** Repository: the watchers that would get the event if there were no decision. */
  readonly candidates?: readonly string[];
  /** Runtime: what the session already runs on, or what was picked for it by hand. */
  readonly session?: RuntimeTarget;
  /** Agents or models that cannot take work. */
  readonly down?: readonly string[];
}

export function cannotRun(status: string): status is CannotRun {
  return CANNOT_RUN.some((each) => each === status);
}
