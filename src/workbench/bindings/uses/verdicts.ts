import type { Chain } from '../../rules/chain.js';
import type { Results } from '../../rules/result.js';
import { cannotRun, type Situation } from '../../rules/situation.js';
import { type Verdict, verdictOf } from '../../rules/verdict.js';
import { walk, type Walk } from '../../rules/walk.js';
import type { BindingSpec, BindingUse } from './binding-use.js';
import { chainIn, strategyOf } from './uses.js';

// From an event's situation and the model's answers to what happens. Live events, previews, replays and the simulator
// all come through here: `screen`, then `decide` if that leaves it open, then `actionOf` and `isHeld`.

type Rules = BindingSpec | Chain;

/** The verdict if the event needs no model, or undefined if one must be asked. */
export function screen(spec: Rules, situation: Situation): Verdict | undefined {
  const chain: Chain | undefined = chainIn(spec);
  return strategyOf(spec).screen(situation, chain) ?? (chain === undefined ? unjudged(spec, situation) : undefined);
}

/** The steps whose results are still worth waiting for. None means that no later result can change who is chosen. */
export function awaitedSteps(chain: Chain, results: Results): string[] {
  const { failure, pending } = walk(chain, results, strategyOf(chain).follows);
  return failure === undefined ? pending : [];
}

/** The verdict on an event that `screen` left open. A reached step that has no result yet has timed out. */
export function decide(chain: Chain, situation: Situation, results: Results): Verdict {
  const use: BindingUse = strategyOf(chain);
  const found: Walk = walk(chain, results, use.follows);
  const { path, pending, matched } = found;
  if (found.failure === undefined && pending.length === 0)
    return { ...use.conclude(situation, chain, found), path, matched };

  // No answer is not a "no": the event goes ahead, and whatever other steps matched is dropped.
  return {
    ...verdictOf(situation, 'fallback', 'unavailable', use.withoutAnswer(situation, chain)),
    path: found.failure === undefined ? [...path, ...pending] : path,
    failure: found.failure ?? { step: pending[0]!, reason: 'timeout' },
  };
}

/** What is done about a verdict: the verdict itself, or in observe mode what would happen with no decision. */
export function actionOf(spec: Rules, situation: Situation, verdict: Verdict): Verdict {
  return (spec as BindingSpec).mode === 'observe' ? withoutDecision(spec, situation) : verdict;
}

/** A decision that cannot run stops nothing here, but a pause or a trigger still does. */
export function withoutDecision(spec: Rules, situation: Situation): Verdict {
  const status: Situation['status'] = situation.status === 'paused' ? 'paused' : 'ready';
  return screen(spec, { ...situation, status }) ?? unjudged(spec, situation);
}

/** Whether an action reaches nobody although no rule chose that. The event is then kept until it can be judged. */
export function isHeld({ reason, agents, down, runtime, failure }: Verdict): boolean {
  if (agents.length > 0 || runtime !== undefined) return false;
  return cannotRun(reason) || failure !== undefined || down.length > 0;
}

/** Who would get the event if no answer decided it. */
export function usualAgents(spec: Rules, situation: Situation): readonly string[] {
  return strategyOf(spec).withoutAnswer(situation, chainIn(spec)).agents ?? [];
}

function unjudged(spec: Rules, situation: Situation): Verdict {
  return verdictOf(situation, 'bypassed', 'no_decision', strategyOf(spec).withoutAnswer(situation, chainIn(spec)));
}
