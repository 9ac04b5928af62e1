import { InvalidInput, within } from '../../../platform/errors/invalid-input.js';
import type { JsonObject } from '../../../platform/json/json-text.js';
import { type Chain, ROOT, type Use, USES } from '../../rules/chain.js';
import { assertNone, type RuleProblem } from '../../rules/problem.js';
import * as read from '../../rules/readers.js';
import { soundnessProblems } from '../../rules/structure.js';
import type { AgentFacts, BindingSpec, BindingUse } from './binding-use.js';
import { CHANNEL } from './channel.js';
import { REPOSITORY } from './repository.js';
import { RUNTIME } from './runtime.js';
import { SHARED_BOT } from './shared-bot.js';
import type { Warning } from './warning.js';

const BINDING_USES: { readonly [Name in Use]: BindingUse<Extract<Chain, { use: Name }>> } = {
  channel: CHANNEL,
  shared_bot: SHARED_BOT,
  repository: REPOSITORY,
  runtime: RUNTIME,
};

export function strategyOf({ use }: { readonly use: Use }): BindingUse {
  return BINDING_USES[use];
}

export function* warningsOf(spec: BindingSpec, agents: readonly AgentFacts[]): Generator<Warning> {
  yield* strategyOf(spec).warnings?.(spec, agents) ?? [];
  if (spec.mode === 'observe' && spec.decision === undefined) yield { code: 'nothing_to_observe' };
}

/** Its rules, which were checked on saving. A gate with another trigger, or a repository, may have none. */
export function chainIn(spec: BindingSpec | Chain): Chain | undefined {
  return spec.decision === undefined ? undefined : (spec as Chain);
}

/** The chain in a binding's spec, sound in itself. */
export function parseChain(spec: unknown): Chain {
  const chain: Chain = readChain(spec);
  assertNone(structureProblems(chain));
  return chain;
}

/** Reads a spec's `use`, `decision`, `rules` and `steps` as written, and leaves its other fields to their owner. */
export function readChain(spec: unknown): Chain {
  const { use: given, decision, rules, steps }: JsonObject = read.object(spec);
  const use: Use = within(['use'], () => read.oneOf(USES)(given));
  const parsed: Chain = { use, ...strategyOf({ use }).readRules({ decision, rules, steps }) } as Chain;
  for (const id of Object.keys(parsed.steps ?? {})) {
    if (id === ROOT) throw InvalidInput.at(['steps', id], 'is the id of the first step, so this one needs another');
    within(['steps', id], () => read.name(id));
  }
  return parsed;
}

export function structureProblems(chain: Chain): RuleProblem[] {
  return soundnessProblems(chain, strategyOf(chain).ruleCountProblems);
}
