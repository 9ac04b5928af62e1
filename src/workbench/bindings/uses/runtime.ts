import { chainReader, readStepTarget, rootOnly, ruleList } from '../../rules/chain-reader.js';
import {
  fallbackOf,
  type Located,
  type Rule,
  type RuntimeChain,
  type RuntimeTarget,
  stepsOf,
  type StepTarget,
  type Target,
} from '../../rules/chain.js';
import type { RuleProblem } from '../../rules/problem.js';
import * as read from '../../rules/readers.js';
import type { JsonReader } from '../../rules/readers.js';
import type { Situation } from '../../rules/situation.js';
import { MAX_RULES } from '../../rules/structure.js';
import { type Recipients, type Verdict, verdictOf } from '../../rules/verdict.js';
import type { Walk } from '../../rules/walk.js';
import type { AgentFacts, BindingSpec, BindingUse, EventFacts } from './binding-use.js';
import { runtimePlace } from './places.js';

const model: JsonReader<RuntimeTarget> = read.fields<RuntimeTarget>({
  model: read.name,
  runtime: read.optional(read.name),
  effort: read.optional(read.text),
  approval: read.optional(read.name),
  fast: read.optional(read.flag),
});
const list: JsonReader<Rule<RuntimeTarget | StepTarget>[]> = ruleList(
  read.variants<RuntimeTarget | StepTarget>(
    { model, step: readStepTarget },
    'must be an object with a model or a step',
  ),
);
const fullFallback: JsonReader<RuntimeTarget> = read.variants(
  { model },
  "must be a model's name, or an object with a model",
);
const fallback: JsonReader<RuntimeTarget | string> = (json) =>
  (typeof json === 'string' ? read.name : fullFallback)(json);

/** Chooses what an agent runs on, once for each thread. A session must start, so it never blocks or holds. */
export const RUNTIME: BindingUse<RuntimeChain> = {
  requiredFields: ['agent', 'decision'],
  optionalFields: [],
  readRules: chainReader(read.fields({ list, fallback }), read.fields({ list, fallback: rootOnly })),

  *ruleCountProblems(counts: readonly Located<number>[]): Generator<RuleProblem> {
    for (const [count, path] of counts) {
      if (count < 1 || count > MAX_RULES)
        yield { code: 'rule_count', path, problem: `must hold 1 to ${MAX_RULES} rules, not ${count}` };
    }
  },

  places: ({ agent }) => [runtimePlace(agent!)],
  placeInWords: "this agent's runtime",

  situationOf(spec: BindingSpec, [agent]: readonly AgentFacts[], { thread }: EventFacts): Omit<Situation, 'status'> {
    return {
      session: thread.find((each) => each.agent === spec.agent)?.runtime ?? undefined,
      down: agent?.models && modelsOf(spec as unknown as RuntimeChain).filter((name) => !agent.models!.includes(name)),
    };
  },

  screen(situation: Situation, chain: RuntimeChain | undefined): Verdict | undefined {
    const { session, status } = situation;
    if (session !== undefined) return verdictOf(situation, 'bypassed', 'session_pinned', { runtime: session });
    return status === 'ready' ? undefined : verdictOf(situation, 'fallback', status, withoutAnswer(situation, chain));
  },

  follows: 'best match',

  conclude(situation: Situation, chain: RuntimeChain, { targets }: Walk): Verdict {
    const runtime: RuntimeTarget | undefined = targets.find(isRuntime);
    if (runtime !== undefined && !situation.down?.includes(runtime.model))
      return verdictOf(situation, 'matched', 'rule_matched', { runtime });
    return verdictOf(
      situation,
      'fallback',
      runtime === undefined ? 'no_match' : 'model_down',
      withoutAnswer(situation, chain),
    );
  },

  withoutAnswer,
};

function withoutAnswer(_situation: Situation, chain: RuntimeChain | undefined): Recipients {
  return { runtime: fallbackOf(chain!) };
}

function isRuntime(target: Target): target is RuntimeTarget {
  return target !== 'skip' && 'model' in target;
}

function modelsOf(chain: RuntimeChain): string[] {
  const targets: Target[] = [...stepsOf(chain).values()].flatMap(({ rules }) =>
    'list' in rules ? rules.list.map(({ then }) => then) : [],
  );
  return targets.filter(isRuntime).map((target) => target.model);
}
