import { conditionsOf, ROOT, type Step } from '../../workbench/rules/chain.js';
import {
  type Condition,
  type ScoreCondition,
  thresholdOf,
  type YesNoCondition,
} from '../../workbench/rules/condition.js';
import type { Side } from '../statistics/threshold.js';
import type { AppliedFit } from './threshold-fit.entity.js';

type FittedCondition = Pick<AppliedFit, 'condition' | 'side'>;

/** A threshold that someone has since changed by hand no longer rests on its fit. */
export function isInPlace(fit: FittedCondition, step: Step): boolean {
  const [fitted] = thresholdsAmong([fit.condition], fit);
  const current: number[] = thresholdsIn(step, fit);
  return withCondition(step, fit.condition, fit.side) !== undefined && current.every((each) => each === fitted);
}

/** What a step has now in the places that a tuned condition is written to. */
export function thresholdsIn(step: Step, tuned: FittedCondition): number[] {
  return thresholdsAmong(
    conditionsOf(ROOT, step).map(([when]) => when),
    tuned,
  );
}

/**
 * A step's rules, with a tuned condition in place of the one for the same answers. A neighbour that began where that
 * one ended moves with it, so that no gap or overlap opens. Undefined if the step has no such condition.
 */
export function withCondition(step: Step, tuned: Condition, side: Side): Step['rules'] | undefined {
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

function thresholdsAmong(conditions: readonly Condition[], { condition: tuned, side }: FittedCondition): number[] {
  if ('thresholds' in tuned) {
    return conditions
      .flatMap((when) => ('thresholds' in when ? Object.entries(when.thresholds) : []))
      .flatMap(([option, minimum]) => (Object.hasOwn(tuned.thresholds, option) ? minimum : []));
  }
  if ('values' in tuned) return [sameValue(conditions, tuned) ?? []].flat().map(thresholdOf);
  return [sameEnd(conditions, tuned, side) ?? []].flat().map(({ min, max }) => (side === 'from' ? min : max));
}

function sameValue(conditions: readonly Condition[], { values: [value] }: YesNoCondition): YesNoCondition | undefined {
  return conditions.find(
    (when): when is YesNoCondition => 'values' in when && when.values.includes(value!) && !when.values.includes(!value),
  );
}

/** The range that reaches the same end of the scale. */
function sameEnd(conditions: readonly Condition[], tuned: ScoreCondition, side: Side): ScoreCondition | undefined {
  const fixed: keyof ScoreCondition = side === 'from' ? 'max' : 'min';
  return conditions.find((when): when is ScoreCondition => 'min' in when && when[fixed] === tuned[fixed]);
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

function withThreshold(conditions: readonly Condition[], tuned: YesNoCondition): Condition[] | undefined {
  const own: YesNoCondition | undefined = sameValue(conditions, tuned);
  if (own === undefined) return undefined;
  return conditions.map((when) =>
    'values' in when && thresholdOf(when) === thresholdOf(own) ? { ...when, threshold: tuned.threshold } : when,
  );
}

function withEdge(conditions: readonly Condition[], tuned: ScoreCondition, side: Side): Condition[] | undefined {
  const [moving, fixed] = side === 'from' ? (['min', 'max'] as const) : (['max', 'min'] as const);
  const own: ScoreCondition | undefined = sameEnd(conditions, tuned, side);
  if (own === undefined) return undefined;
  return conditions.map((when) => {
    if (when === own) return tuned;
    return 'min' in when && when[fixed] === own[moving] ? { ...when, [fixed]: tuned[moving] } : when;
  });
}
