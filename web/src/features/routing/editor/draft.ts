import { strategyOf } from '../../../../../src/workbench/bindings/uses/uses';
import type { Chain, Use } from '../../../../../src/workbench/rules/chain';
import { shapeOf } from '../../../resources/answers';
import { type Resource, withoutBlanks } from '../../../resources/resources';
import type { ConsoleUse, Draft, Spec } from '../uses/console-use';
import { consoleUseOf } from '../uses/uses';
import { freshCondition } from './chain-edits';

/** Where events come from, as a binding's spec says it. */
export type Place = Pick<Spec, 'connector' | 'channels' | 'directMessages' | 'repository' | 'events'>;

export function hasField(binding: { readonly use: Use }, field: keyof Spec): boolean {
  const { requiredFields, optionalFields } = strategyOf(binding);
  return requiredFields.includes(field) || optionalFields.includes(field);
}

export function newDraft(name: string, use: Use, decision?: Resource<'decisions'>, place: Place = {}): Draft {
  const strategy: ConsoleUse = consoleUseOf({ use });
  return {
    name,
    use,
    ...strategy.initialValues,
    ...withoutBlanks<Place>(place),
    ...(decision && {
      decision: decision.metadata.name,
      rules: { ...strategy.startingRules(freshCondition(shapeOf(decision.spec.question)), true) },
    }),
  };
}

export function specOf({ name: _name, channelDefaults = {}, ...values }: Draft): Spec {
  const defaults: [string, unknown][] = Object.entries(channelDefaults).filter(([id]) => values.channels?.includes(id));
  return withoutBlanks<Spec>({ ...values, channelDefaults: defaults.length > 0 ? Object.fromEntries(defaults) : null });
}

export function chainOf({ use, decision, rules, steps }: Spec): Chain | undefined {
  return decision === undefined ? undefined : ({ use, decision, rules, steps } as unknown as Chain);
}

export function fieldsOf(chain: Chain | undefined): Pick<Spec, 'decision' | 'rules' | 'steps'> {
  return { decision: chain?.decision, rules: chain && { ...chain.rules }, steps: chain?.steps };
}
