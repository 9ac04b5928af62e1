import {
  type Chain,
  fallbackOf,
  nameIn,
  type RepositoryChain,
  type RuntimeChain,
  type RuntimeTarget,
  type SharedBotChain,
} from './chain.js';
import type { Results } from './result.js';
import { undecided } from './screen.js';
import { addressed, listed, type Situation } from './situation.js';
import { type Ruling, type Verdict, verdictOf } from './verdict.js';
import { type Failure, type Walk, walk } from './walk.js';

/** Phase two, for an event that `screen` left open. A reached step that has no result yet has timed out. */
export function decide(chain: Chain, situation: Situation, results: Results): Verdict {
  const found: Walk = walk(chain, results);
  const { path, pending, matched } = found;
  if (found.failure === undefined && pending.length === 0) {
    return { ...verdictOf(rule(chain, situation, found), situation), path, matched };
  }

  // No answer is not a "no": the event goes ahead, and whatever other steps matched is dropped.
  const failure: Failure = found.failure ?? { step: pending[0]!, reason: 'timeout' };
  return {
    ...verdictOf({ outcome: 'fallback', reason: 'unavailable', ...undecided(chain, situation) }, situation),
    path: found.failure === undefined ? [...path, ...pending] : path,
    failure,
  };
}

function rule(chain: Chain, situation: Situation, found: Walk): Ruling {
  switch (chain.use) {
    case 'channel':
      return found.missed ? skip(found) : deliver('rule_matched', listed(situation.agent));
    case 'shared_bot':
      return routeMessage(chain, situation, found);
    case 'repository':
      return routeToWatchers(chain, situation, found);
    case 'runtime':
      return selectRuntime(chain, situation, found);
  }
}

function routeMessage({ rules }: SharedBotChain, situation: Situation, found: Walk): Ruling {
  const named: string[] = namedAgents(found);
  const otherwise: boolean = found.missed && rules.otherwise === 'default';
  if (named.length === 0 && !otherwise) return skip(found);

  // The rules say whether a mention or a reply goes through, but never turn it to someone else.
  if (addressed(situation).length > 0) return deliver('already_addressed', addressed(situation));

  const added: string[] = otherwise ? listed(situation.defaultAgent) : [];
  if (named.length > 0) return deliver('rule_matched', [...named, ...added]);
  return added.length > 0 ? deliver('otherwise', added) : { outcome: 'skipped', reason: 'no_default_agent' };
}

function routeToWatchers({ rules }: RepositoryChain, { candidates = [] }: Situation, found: Walk): Ruling {
  const named: string[] = namedAgents(found);
  const chosen: string[] = named.filter((agent) => candidates.includes(agent));
  const added: readonly string[] = found.missed && rules.otherwise === 'all' ? candidates : [];

  if (chosen.length > 0) return deliver('rule_matched', [...chosen, ...added]);
  if (added.length > 0) return deliver('otherwise', added);
  return named.length > 0 ? { outcome: 'skipped', reason: 'not_a_candidate' } : skip(found);
}

function selectRuntime(chain: RuntimeChain, { down = [] }: Situation, { targets }: Walk): Ruling {
  const runtime: RuntimeTarget | undefined = targets.find((target) => target !== 'skip' && 'model' in target);
  if (runtime !== undefined && !down.includes(runtime.model)) {
    return { outcome: 'matched', reason: 'rule_matched', runtime };
  }
  return { outcome: 'fallback', reason: runtime === undefined ? 'no_match' : 'model_down', runtime: fallbackOf(chain) };
}

function namedAgents({ targets }: Walk): string[] {
  return targets.flatMap((target) => nameIn(target, 'agent') ?? []);
}

function deliver(reason: Ruling['reason'], agents: readonly string[]): Ruling {
  return { outcome: 'matched', reason, agents };
}

function skip({ missed }: Walk): Ruling {
  return { outcome: 'skipped', reason: missed ? 'no_match' : 'do_not_trigger' };
}
