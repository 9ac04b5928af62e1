import type { ComboboxItem, ComboboxItemGroup } from '@mantine/core';
import { type CommonWords, useCommonWords } from '../language/words';
import { useSession } from '../session/session';
import { type CatalogModel, useCatalog } from './catalog';

/** The models that a decision of this namespace may have: in a team, only its own and public ones. */
export function useDecisionModels(): CatalogModel[] {
  const { namespace, isTeam } = useSession();
  const models: CatalogModel[] = useCatalog().data?.models ?? [];
  return models.filter((model) => !isTeam || model.type === 'public' || model.namespace === namespace);
}

/** A select's `data`, grouped by owner. Its values are catalog ids. */
export function useModelOptions(models: readonly CatalogModel[]): ComboboxItemGroup<ComboboxItem>[] {
  const t: CommonWords = useCommonWords();
  const ownerOf = ({ type, namespace }: CatalogModel): string =>
    ({ user: t.personal, group: `${t.team} · ${namespace}`, public: t.public })[type];
  return [...new Set(models.map(ownerOf))].map((group) => ({
    group,
    items: models
      .filter((model) => ownerOf(model) === group)
      .map(({ id, displayName }) => ({ value: id, label: displayName })),
  }));
}
