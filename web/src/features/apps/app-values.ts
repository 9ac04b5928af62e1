import type { ComboboxItem } from '@mantine/core';
import type { Schemas } from '../../api/client';
import { ApiFailure } from '../../api/failure';
import { useCatalog, useSdkModels } from '../../catalog/catalog';
import { amountOf } from '../../language/numbers';
import { type Resource, withoutBlanks } from '../../resources/resources';
import { useSession } from '../../session/session';
import { amountText, typedAmount } from '../../ui/money-input';
import { useWords, type Words } from './words';
type App = Resource<'apps'>;
type Spec = Schemas['AppSpecDto'];

/** Numbers stay as they are typed. Each model is its reference as JSON, since one that is written again keeps its grant. */
export interface AppValues {
  name: string;
  description: string;
  models: string[];
  decisions: string[];
  budget: { dollars: string; calls: string; period: keyof Words['periods'] };
  rateLimit: { perMinute: string };
  /** In percent. */
  keepText: string;
  expiresAt: string;
}

export function valuesOfApp(app?: App): AppValues {
  const {
    description = '',
    models = [],
    decisions = [],
    budget,
    rateLimit,
    keepText = 0,
    expiresAt = '',
  } = app?.spec ?? {};
  return {
    name: app?.metadata.name ?? '',
    description,
    models: models.map((reference) => JSON.stringify(reference)),
    decisions,
    budget: {
      dollars: amountText(budget?.dollars),
      calls: amountText(budget?.calls),
      period: budget?.period ?? 'month',
    },
    rateLimit: { perMinute: amountText(rateLimit?.perMinute) },
    keepText: amountText(keepText * 100),
    expiresAt,
  };
}

export function specOfApp(values: AppValues, t: Words): Spec {
  const dollars: number | undefined = typedAmount(values.budget.dollars, ['budget', 'dollars']);
  const calls: number | undefined = typedAmount(values.budget.calls, ['budget', 'calls']);
  const perMinute: number | undefined = typedAmount(values.rateLimit.perMinute, ['rateLimit', 'perMinute']);
  const percent: number = amountOf(values.keepText.replace(/[%％]/, '').trim() || '0') ?? -1;
  if (percent < 0 || percent > 100) throw ApiFailure.at(['keepText'], t.notAPercentage);
  return withoutBlanks<Spec>({
    description: values.description,
    models: values.models.map((reference) => JSON.parse(reference) as string),
    decisions: values.decisions,
    budget: (dollars ?? calls) === undefined ? null : { dollars, calls, period: values.budget.period },
    rateLimit: perMinute === undefined ? null : { perMinute },
    keepText: Number((percent / 100).toPrecision(12)) || null,
    expiresAt: values.expiresAt.trim(),
  });
}

/** Those that the App has, even one that is gone or closed to this user, and then the others that they may grant. */
export function useAppModelOptions(app: App | undefined): ComboboxItem[] {
  const t: Words = useWords();
  const { namespace, isTeam } = useSession();
  const labelOf = (name: string, type: string | undefined, team: string | undefined): string =>
    `${name} · ${type === 'group' ? `${t.team} ${team}` : type === 'public' ? t.public : t.personal}`;
  const granted: Schemas['GrantDto'][] = app?.status.models ?? [];
  const names: Map<string, string> = new Map(useCatalog().data?.models.map(({ id, displayName }) => [id, displayName]));
  const others: ComboboxItem[] = (useSdkModels().data?.data ?? []).flatMap(({ id, catalog_id, owned_by }) => {
    const type: string = { public: 'public', personal: 'user' }[owned_by] ?? 'group';
    const team: string | undefined = type === 'group' ? owned_by.slice('team '.length) : undefined;
    if (granted.some((each) => each.id === catalog_id) || (isTeam && type !== 'public' && team !== namespace))
      return [];
    // An ambiguous name is listed under its catalog id.
    const reference: unknown = id === catalog_id ? id : { name: id, type, namespace: isTeam ? undefined : team };
    return { value: JSON.stringify(reference), label: labelOf(names.get(id) ?? id, type, team) };
  });
  const own: ComboboxItem[] = granted.map(({ name, type, namespace: team }, index) => ({
    value: JSON.stringify(app!.spec.models![index]),
    label: labelOf(name, type, team),
  }));
  return [...own, ...others.filter(({ value }) => !own.some((each) => each.value === value))];
}
