import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useOutletContext } from 'react-router';
import { JsonText } from '../../../../src/platform/json/json-text';
import { api, dataOf, type Schemas, type Stored } from '../../api/client';
import { type CatalogModel, useCatalog } from '../../catalog/catalog';
import { useModelLabel } from '../../catalog/model-options';
import { useSession } from '../../session/session';

export type Decision = Stored<Schemas['DecisionDto']>;

/** A decision with its question as it was written. Parsing would reorder options named like numbers. */
export type OpenDecision = Decision & { readonly question: JsonText };

/** What its model is called, also once that is gone or closed to this user. */
export function useModelName(): (decision: Decision) => string {
  const catalog: CatalogModel[] = useCatalog().data?.models ?? [];
  const labelOf: (model: CatalogModel) => string = useModelLabel();
  return ({ status }) => {
    const model: CatalogModel | undefined = catalog.find(({ id }) => id === status.model);
    return model ? labelOf(model) : status.modelReference.name;
  };
}

export function useOpenDecision(name: string): UseQueryResult<OpenDecision> {
  const { namespace } = useSession();
  return useQuery({
    queryKey: ['open-decision', namespace, name],
    refetchInterval: 10_000,
    queryFn: () =>
      opened(
        api.GET('/api/v1/namespaces/{namespace}/decisions/{name}', {
          params: { path: { namespace, name } },
          parseAs: 'text',
        }),
      ),
  });
}

async function opened(call: Promise<{ data?: string }>): Promise<OpenDecision> {
  const json: JsonText = JsonText.parse(await dataOf(call), Infinity);
  return { ...(json.value as Decision), question: json.member('spec')!.member('question')! };
}

/** The decision whose tab this is. */
export function useDecision(): OpenDecision {
  return useOutletContext<OpenDecision>();
}
