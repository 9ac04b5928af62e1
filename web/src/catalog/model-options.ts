import type { ComboboxItem, ComboboxItemGroup } from '@mantine/core';
import { type CommonWords, useCommonWords } from '../language/words';
import { useSession } from '../session/session';
import { type CatalogModel, isCharged, useCatalog } from './catalog';

/**
 * The models that a decision of this namespace may have: in a team, only its own and public ones. A form starts on the
 * first. Anybody can add a user to a team, so a team's model never comes before the default. Among the rest, those that
 * are paid from a balance come last.
 */
export function useDecisionModels(): CatalogModel[] {
  const { namespace, isTeam } = useSession();
  const { models = [], defaultModel } = useCatalog().data ?? {};
  const rankOf = (model: CatalogModel): number => {
    const isDefault: boolean = model.id === defaultModel;
    if (!isTeam && model.type === 'group' && !isDefault) return 4;
    return 2 * Number(isCharged(model)) + Number(!isDefault);
  };
  return models
    .filter((model) => !isTeam || model.type === 'public' || model.namespace === namespace)
    .toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Names a model so that it differs from the others: by its owner too, and failing that by its id. */
export function useModelLabel(): (model: CatalogModel) => string {
  const t: CommonWords = useCommonWords();
  const all: CatalogModel[] = useCatalog().data?.models ?? [];
  const withOwner = (model: CatalogModel): string => `${model.displayName} · ${ownerOf(model, t)}`;
  return (model) => {
    const namesakes: CatalogModel[] = all.filter(
      ({ id, displayName }) => id !== model.id && displayName === model.displayName,
    );
    if (namesakes.length === 0) return model.displayName;
    const isStillAlike: boolean = namesakes.some((other) => withOwner(other) === withOwner(model));
    return isStillAlike ? `${withOwner(model)} · ${model.id.slice(0, 8)}` : withOwner(model);
  };
}

/** A select's `data`, grouped by owner. Its values are catalog ids. */
export function useModelOptions(models: readonly CatalogModel[]): ComboboxItemGroup<ComboboxItem>[] {
  const t: CommonWords = useCommonWords();
  const labelOf: (model: CatalogModel) => string = useModelLabel();
  return [...new Set(models.map((model) => ownerOf(model, t)))].map((group) => ({
    group,
    items: models
      .filter((model) => ownerOf(model, t) === group)
      .map((model) => ({ value: model.id, label: labelOf(model) })),
  }));
}

function ownerOf({ type, namespace }: CatalogModel, t: CommonWords): string {
  return { user: t.personal, group: `${t.team} ${namespace}`, public: t.public }[type];
}
