import { readChain } from './chain-reader.js';
import { type Chain, conditionsOf, pathOf, referencesOf, ROOT, type Step, stepsOf } from './chain.js';
import { boundProblems, listProblems } from './condition-check.js';
import { assertNone, type RuleProblem } from './problem.js';

export const MAX_STEPS: number = 8;
export const MAX_RULES: number = 32;

/** The chain in a binding's spec, sound in itself. Whether it suits its decisions is for `fitProblems` to say. */
export function parseChain(spec: unknown): Chain {
  const chain: Chain = readChain(spec);
  assertNone(structureProblems(chain));
  return chain;
}

export function structureProblems(chain: Chain): RuleProblem[] {
  const steps: Map<string, Step> = stepsOf(chain);
  // Sizes come first: they bound the cost of comparing rules and following steps.
  const oversize: RuleProblem[] = [...sizeProblems(chain, steps)];
  return oversize.length > 0 ? oversize : [...conditionProblems(chain, steps), ...linkProblems(steps)];
}

function* sizeProblems({ use }: Chain, steps: Map<string, Step>): Generator<RuleProblem> {
  if (steps.size > MAX_STEPS) {
    const problem: string = `must hold at most ${MAX_STEPS - 1} steps after the first, not ${steps.size - 1}`;
    yield { code: 'too_many_steps', path: ['steps'], problem };
    return;
  }

  let total: number = 0;
  for (const [id, { rules }] of steps) {
    if (!('list' in rules)) continue;
    const path: RuleProblem['path'] = [...pathOf(id), 'rules', 'list'];
    const count: number = rules.list.length;
    total += count;
    if (use === 'runtime' && (count < 1 || count > MAX_RULES)) {
      yield { code: 'rule_count', path, problem: `must hold 1 to ${MAX_RULES} rules, not ${count}` };
    } else if (use !== 'runtime' && total > MAX_RULES) {
      yield { code: 'rule_count', path, problem: `brings the chain to ${total} rules, and the most is ${MAX_RULES}` };
      return;
    }
  }
}

function* conditionProblems({ use }: Chain, steps: Map<string, Step>): Generator<RuleProblem> {
  for (const [id, step] of steps) {
    const outOfBounds: RuleProblem[] = conditionsOf(id, step).flatMap((each) => [...boundProblems(each)]);
    yield* outOfBounds.length > 0 || use === 'channel' ? outOfBounds : listProblems(conditionsOf(id, step));
  }
}

function* linkProblems(steps: Map<string, Step>): Generator<RuleProblem> {
  const reached: Set<string> = new Set();

  function* follow(id: string, trail: readonly string[]): Generator<RuleProblem> {
    reached.add(id);
    for (const [next, path] of referencesOf('step', id, steps.get(id)!)) {
      if (!steps.has(next)) yield { code: 'unknown_step', path, problem: 'must name one of the steps' };
      else if (trail.includes(next)) yield { code: 'cycle', path, problem: 'must not lead back to an earlier step' };
      else if (!reached.has(next)) yield* follow(next, [...trail, next]);
    }
  }

  yield* follow(ROOT, [ROOT]);
  for (const id of steps.keys()) {
    if (!reached.has(id)) yield { code: 'unreachable_step', path: pathOf(id), problem: 'is not reached by any rule' };
  }
}
