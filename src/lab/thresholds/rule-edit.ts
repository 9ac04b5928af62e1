import { conditionsOf, ROOT, type Step } from '../../workbench/rules/chain.js';
import {
  type Condition,
  type ScoreCondition,
  thresholdOf,
  type YesNoCondition,
} from '../../workbench/rules/condition.js';

/**
 * A step's rules, with a tuned condition in place of the one for the same answers. A neighbour that began where that
 * one ended moves with it, so that no gap or overlap opens. Undefined if the step has no such condition.
 */
export function withCondition(step: Step, tuned: Condition, side: 'from' | 'below'): Step['rules'] | undefined {
  const before: Condition[] = conditionsOf(ROOT, step).map(([when]) => when);
  const after: Condition[] | undefined =
    'thresholds' in tuned
      ? withMinimums(before, tuned.thresholds)
      : 'values' in tuned
        ? withThreshold(before, tuned)
        : withEdge(before, tuned, side);
  if (after === undefined) return undefined;

  const { rules } = step;
  if ('when' in rules) return { ...rules, when: after[0]! };
  return { ...rules, list: rules.list.map((rule, index) => ({ ...rule, when: after[index]! })) };
}

function withMinimums(
  conditions: readonly Condition[],
  minimums: Readonly<Record<string, number>>,
): Condition[] | undefined {
  const named: string[] = conditions.flatMap((when) => ('thresholds' in when ? Object.keys(when.thresholds) : []));
  if (!Object.keys(minimums).every((option) => named.includes(option))) return undefined;
  const tuned = ([option, minimum]: [string, number]): [string, number] => [
    option,
    Object.hasOwn(minimums, option) ? minimums[option]! : minimum,
  ];
  return conditions.map((when) =>
    'thresholds' in when ? { thresholds: Object.fromEntries(Object.entries(when.thresholds).map(tuned)) } : when,
  );
}

function withThreshold(
  conditions: readonly Condition[],
  { values: [value], threshold }: YesNoCondition,
): Condition[] | undefined {
  const own: YesNoCondition | undefined = conditions.find(
    (when): when is YesNoCondition => 'values' in when && when.values.includes(value!) && !when.values.includes(!value),
  );
  if (own === undefined) return undefined;
  return conditions.map((when) =>
    'values' in when && thresholdOf(when) === thresholdOf(own) ? { ...when, threshold } : when,
  );
}

function withEdge(
  conditions: readonly Condition[],
  tuned: ScoreCondition,
  side: 'from' | 'below',
): Condition[] | undefined {
  const [moving, fixed] = side === 'from' ? (['min', 'max'] as const) : (['max', 'min'] as const);
  const own: ScoreCondition | undefined = conditions.find(
    (when): when is ScoreCondition => 'min' in when && when[fixed] === tuned[fixed],
  );
  if (own === undefined) return undefined;
  return conditions.map((when) => {
    if (when === own) return tuned;
    return 'min' in when && when[fixed] === own[moving] ? { ...when, [fixed]: tuned[moving] } : when;
  });
}
