import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useOutletContext } from 'react-router';
import { JsonText } from '../../../../src/platform/json/json-text';
import { api, dataOf, type Schemas, type Stored } from '../../api/client';
import type { CatalogModel } from '../../catalog/catalog';
import { useSession } from '../../session/session';

export type Decision = Stored<Schemas['DecisionDto']>;

/** A decision with its question as it was written. Parsing would reorder options named like numbers. */
export type OpenDecision = Decision & { readonly question: JsonText };

export function modelLabel({ spec: { model }, status }: Decision, catalog: readonly CatalogModel[]): string {
  return catalog.find(({ id }) => id === status.model)?.displayName ?? (typeof model === 'string' ? model : model.name);
}

export function useOpenDecision(name: string): UseQueryResult<OpenDecision> {
  const { namespace } = useSession();
  return useQuery({
    queryKey: ['open-decision', namespace, name],
    // An editor starts from what it is first given, so that must not be an old copy.
    gcTime: 0,
    queryFn: async () => {
      const text: string = await dataOf(
        api.GET('/api/v1/namespaces/{namespace}/decisions/{name}', {
          params: { path: { namespace, name } },
          parseAs: 'text',
        }),
      );
      const json: JsonText = JsonText.parse(text, Infinity);
      return { ...(json.value as Decision), question: json.member('spec')!.member('question')! };
    },
  });
}

/** The decision whose tab this is. */
export function useDecision(): OpenDecision {
  return useOutletContext<OpenDecision>();
}
