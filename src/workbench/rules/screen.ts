import { type Chain, fallbackOf, type RuntimeChain, type Use } from './chain.js';
import { CANNOT_RUN, type Situation, usualAgents } from './situation.js';
import { type Reason, type Ruling, type Verdict, verdictOf } from './verdict.js';

/** A chain will do. Only runtime needs its rules here, so a channel that has no decision can be screened too. */
export type Place = Chain | { readonly use: Exclude<Use, 'runtime'> };

type Early = readonly [outcome: 'bypassed' | 'blocked', reason: Reason] | undefined;

/** Phase one: the verdict if the event needs no model call, or undefined if it must be evaluated. */
export function screen(place: Place, situation: Situation): Verdict | undefined {
  const ruling: Ruling | undefined =
    place.use === 'runtime' ? screenSession(place, situation) : screenEvent(place.use, situation);
  return ruling && verdictOf(ruling, situation);
}

/** What observe mode carries out. A decision that cannot run stops nothing here, but a pause or a trigger still does. */
export function withoutDecision(place: Place, situation: Situation): Verdict {
  const status: Situation['status'] = situation.status === 'paused' ? 'paused' : 'ready';
  return (
    screen(place, { ...situation, status }) ??
    verdictOf({ outcome: 'bypassed', reason: 'no_decision', ...undecided(place, situation) }, situation)
  );
}

/** Whether a blocked event is kept, to be judged once its binding can run again. */
export function isHeld(use: Use, { reason }: Verdict): boolean {
  return use === 'repository' && CANNOT_RUN.some((status) => status === reason);
}

/** Where an event goes when no answer decides it. */
export function undecided(place: Place, situation: Situation): Pick<Ruling, 'agents' | 'runtime'> {
  return place.use === 'runtime' ? { runtime: fallbackOf(place) } : { agents: usualAgents(place.use, situation) };
}

/** A session must start, so this is the one use that is never blocked. */
function screenSession(chain: RuntimeChain, { session, status }: Situation): Ruling | undefined {
  if (session !== undefined) return { outcome: 'bypassed', reason: 'session_pinned', runtime: session };
  return status === 'ready' ? undefined : { outcome: 'fallback', reason: status, runtime: fallbackOf(chain) };
}

function screenEvent(use: Exclude<Use, 'runtime'>, situation: Situation): Ruling | undefined {
  const early: Early = { channel, shared_bot: sharedBot, repository }[use](situation);
  if (early === undefined) return undefined;
  const [outcome, reason] = early;
  return { outcome, reason, agents: outcome === 'bypassed' ? usualAgents(use, situation) : [] };
}

function channel({ status, agent, trigger = 'decision', direct, mentions = [], thread }: Situation): Early {
  const mentioned: boolean = mentions.some((name) => name === agent);

  if (status === 'paused') return ['blocked', status];
  if (trigger === 'off') return ['blocked', 'trigger_off'];
  if (direct) return ['bypassed', 'direct_message'];
  if (trigger === 'decision' && status !== 'ready') return ['blocked', status];
  if (thread?.agents.some((name) => name === agent)) return ['bypassed', 'joined_thread'];
  if (mentions.length > 0 && !mentioned) return ['blocked', 'addressed_elsewhere'];
  if (trigger === 'mention') return mentioned ? ['bypassed', 'mentioned'] : ['blocked', 'not_mentioned'];
  return trigger === 'all' ? ['bypassed', 'trigger_all'] : undefined;
}

function sharedBot({ status, direct }: Situation): Early {
  if (direct && status !== 'paused') return ['bypassed', 'direct_message'];
  return status === 'ready' ? undefined : ['blocked', status];
}

function repository({ status, candidates = [] }: Situation): Early {
  if (candidates.length === 0) return ['blocked', 'no_candidates'];
  if (status === 'paused') return ['bypassed', status];
  return status === 'ready' ? undefined : ['blocked', status];
}
