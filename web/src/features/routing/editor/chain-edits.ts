import type { QuestionShape } from '../../../../../src/gateway/decisions/question';
import {
  type Chain,
  conditionsOf,
  type Gate,
  nameIn,
  ROOT,
  type Rule,
  type Step,
  stepsOf,
  type Target,
} from '../../../../../src/workbench/rules/chain';
import { type Condition, DEFAULT_THRESHOLD, thresholdOf } from '../../../../../src/workbench/rules/condition';
import { shapeProblems } from '../../../../../src/workbench/rules/condition-check';

/** A condition for an answer that none of `taken` has, as far as one is left. */
export function freshCondition(shape: QuestionShape, taken: readonly Condition[] = []): Condition {
  switch (shape.type) {
    case 'noul': {
      const [first] = taken.filter((when) => 'values' in when);
      return { values: [!first?.values[0]], threshold: first ? thresholdOf(first) : DEFAULT_THRESHOLD };
    }
    case 'choice':
      return { thresholds: { [freeOptions(shape.options, taken)[0] ?? shape.options[0]!]: DEFAULT_THRESHOLD } };
    case 'score': {
      const top: number = shape.levels - 1;
      const ranges: { min: number; max: number }[] = taken.filter((when) => 'min' in when);
      if (ranges.length === 0) return { min: top / 2, max: top };
      const lowest: number = Math.min(...ranges.map(({ min }) => min));
      const highest: number = Math.max(...ranges.map(({ max }) => max));
      return highest < top ? { min: highest, max: top } : { min: 0, max: lowest || top };
    }
  }
}

export function freeOptions(options: readonly string[], taken: readonly Condition[]): string[] {
  return options.filter(
    (option) => !taken.some((when) => 'thresholds' in when && Object.hasOwn(when.thresholds, option)),
  );
}

/** The same step about another decision. Conditions that still fit are kept, and so is where each rule leads. */
export function asking({ rules }: Step, decision: string, shape: QuestionShape): Step {
  const fits: boolean = conditionsOf(ROOT, { decision, rules }).every(
    (each) => [...shapeProblems(each, shape)].length === 0,
  );
  if (fits) return { decision, rules };
  if ('when' in rules) return { decision, rules: { ...rules, when: freshCondition(shape) } };
  const taken: Condition[] = [];
  for (const _ of rules.list) taken.push(freshCondition(shape, taken));
  return { decision, rules: { ...rules, list: rules.list.map((rule, index) => ({ ...rule, when: taken[index]! })) } };
}

export function withStep(chain: Chain, id: string, step: Step): Chain {
  return (id === ROOT ? { ...chain, ...step } : { ...chain, steps: { ...chain.steps, [id]: step } }) as Chain;
}

export function unusedStepId(chain: Chain): string {
  const ids: Map<string, Step> = stepsOf(chain);
  let number: number = ids.size + 1;
  while (ids.has(`step-${number}`)) number++;
  return `step-${number}`;
}

/** What led to the step leads to `end` instead. */
export function withoutStep(chain: Chain, removed: string, end: Target): Chain {
  const unlinked = (rules: Step['rules']): Step['rules'] => {
    if ('when' in rules)
      return Object.fromEntries(Object.entries(rules).filter(([, id]) => id !== removed)) as unknown as Gate;
    const ended = (rule: Rule<Target>): Rule<Target> =>
      nameIn(rule.then, 'step') === removed ? { ...rule, then: end } : rule;
    return { ...rules, list: rules.list.map(ended) };
  };
  return [...stepsOf(chain)]
    .filter(([id]) => id !== removed)
    .reduce<Chain>((kept, [id, step]) => withStep(kept, id, { ...step, rules: unlinked(step.rules) }), {
      ...chain,
      steps: undefined,
    });
}
