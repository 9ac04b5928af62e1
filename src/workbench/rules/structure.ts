import { type Chain, conditionsOf, type Located, pathOf, referencesOf, ROOT, type Step, stepsOf } from './chain.js';
import { boundProblems, listProblems } from './condition-check.js';
import type { RuleProblem } from './problem.js';

const MAX_STEPS: number = 8;
export const MAX_RULES: number = 32;

/** What is wrong with the numbers of rules in a chain's lists, each given with its path. */
export type RuleCounter = (counts: readonly Located<number>[]) => Iterable<RuleProblem>;

/** What is wrong with a chain in itself. Whether it suits its decisions is for `fitProblems` to say. */
export function soundnessProblems(chain: Chain, countProblems: RuleCounter): RuleProblem[] {
  const steps: Map<string, Step> = stepsOf(chain);
  // Sizes come first: they bound the cost of comparing rules and following steps.
  if (steps.size > MAX_STEPS) {
    const problem: string = `must hold at most ${MAX_STEPS - 1} steps after the first, not ${steps.size - 1}`;
    return [{ code: 'too_many_steps', path: ['steps'], problem }];
  }
  const counts: Located<number>[] = [...steps].flatMap(([id, { rules }]): Located<number>[] =>
    'list' in rules ? [[rules.list.length, [...pathOf(id), 'rules', 'list']]] : [],
  );
  const miscounted: RuleProblem[] = [...countProblems(counts)];
  return miscounted.length > 0 ? miscounted : [...conditionProblems(steps), ...linkProblems(steps)];
}

export function* tooManyInChain(counts: readonly Located<number>[]): Generator<RuleProblem> {
  let total: number = 0;
  for (const [count, path] of counts) {
    if ((total += count) <= MAX_RULES) continue;
    yield { code: 'rule_count', path, problem: `brings the chain to ${total} rules, and the most is ${MAX_RULES}` };
    return;
  }
}

function* conditionProblems(steps: Map<string, Step>): Generator<RuleProblem> {
  for (const [id, step] of steps) {
    const outOfBounds: RuleProblem[] = conditionsOf(id, step).flatMap((each) => [...boundProblems(each)]);
    yield* outOfBounds.length > 0 || 'when' in step.rules ? outOfBounds : listProblems(conditionsOf(id, step));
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
