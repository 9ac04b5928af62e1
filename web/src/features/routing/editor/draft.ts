import type { UseFormReturnType } from '@mantine/form';
import { type Chain, ROOT, type Use } from '../../../../../src/workbench/rules/chain';
import type { Schemas } from '../../../api/client';
import { shapeOf } from '../../../resources/answers';
import { type Resource, withoutBlanks } from '../../../resources/resources';
import { startingRules } from './chain-edits';

export type Spec = Schemas['BindingSpecDto'];

/** A binding while it is edited: its spec, in which an input may be blank, and its name. */
export type Draft = Spec & { name: string };
export type DraftForm = UseFormReturnType<Draft>;

export function newDraft(name: string, use: Use, decision?: Resource<'decisions'>): Draft {
  return {
    name,
    use,
    ...(use === 'repository' && { events: 'issues' }),
    ...(decision && {
      decision: decision.metadata.name,
      rules: { ...startingRules(use, shapeOf(decision.spec.question), ROOT) },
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
