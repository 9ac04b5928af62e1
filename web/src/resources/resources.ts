import type { UseQueryOptions, UseQueryResult } from '@tanstack/react-query';
import { allPages, api, dataOf, type Schemas, type Stored } from '../api/client';
import { refreshAccount, useApi } from '../api/queries';
import { useSession } from '../session/session';
import type { Stops } from '../ui/stops';

interface Kinds {
  agents: Schemas['AgentDto'];
  apps: Schemas['AppDto'];
  bindings: Schemas['BindingDto'];
  connectors: Schemas['ConnectorDto'];
  daemons: Schemas['DaemonDto'];
  datasets: Schemas['DatasetDto'];
  decisions: Schemas['DecisionDto'];
  'provider-keys': Schemas['ProviderKeyDto'];
}

export type Kind = keyof Kinds;
export type Resource<Of extends Kind> = Stored<Kinds[Of]>;

type Freshness = Pick<UseQueryOptions, 'gcTime'> & { readonly refetchInterval?: number; readonly enabled?: boolean };

/** Every kind has the same routes, so one kind's types stand for all of them. */
type Collection = '/api/v1/namespaces/{namespace}/agents';

const collectionOf = (kind: Kind): Collection => `/api/v1/namespaces/{namespace}/${kind}` as Collection;

/** All of a kind in this namespace. */
export function useResources<Of extends Kind>(kind: Of, options?: Freshness): UseQueryResult<Resource<Of>[]> {
  const { namespace } = useSession();
  const load = async (): Promise<{ data: Resource<Of>[] }> => {
    const items: unknown[] = await allPages((page) =>
      api.GET(collectionOf(kind), { params: { path: { namespace }, query: { page } } }),
    );
    // The server lists nothing, too, for someone who is no longer a member.
    if (items.length === 0) await refreshAccount();
    return { data: items as Resource<Of>[] };
  };
  return useApi(['resources', namespace, kind], load, options);
}

export function useResource<Of extends Kind>(
  kind: Of,
  name: string,
  options?: Freshness,
): UseQueryResult<Resource<Of>> {
  const { namespace } = useSession();
  const load = (): Promise<{ data?: Resource<Of> }> =>
    api.GET(`${collectionOf(kind)}/{name}`, { params: { path: { namespace, name } } }) as Promise<{
      data?: Resource<Of>;
    }>;
  return useApi(['resources', namespace, kind, name], load, options);
}

export function namesOf(resources: readonly { metadata: { name: string } }[] = []): string[] {
  return resources.map(({ metadata }) => metadata.name);
}

export interface Writes<Of extends Kind> {
  /** Replaces `before`, unless someone has changed it since, or else creates. */
  readonly save: (name: string, spec: Kinds[Of]['spec'], before?: Resource<Of>) => Promise<Resource<Of>>;
  readonly remove: (name: string) => Promise<unknown>;
  /** What removing it would stop. */
  readonly stopsOf: (name: string) => Promise<Stops>;
}

export function useWrites<Of extends Kind>(kind: Of): Writes<Of> {
  const { namespace } = useSession();
  const collection: Collection = collectionOf(kind);
  return {
    save: (name, spec, before): Promise<Resource<Of>> => {
      const body: Schemas['AgentDto'] = { metadata: before?.metadata ?? { name }, spec } as Schemas['AgentDto'];
      return dataOf(
        before
          ? api.PUT(`${collection}/{name}`, { params: { path: { namespace, name } }, body })
          : api.POST(collection, { params: { path: { namespace } }, body }),
      ) as Promise<Resource<Of>>;
    },
    remove: (name) => api.DELETE(`${collection}/{name}`, { params: { path: { namespace, name } } }),
    stopsOf: async (name): Promise<Stops> => {
      const { usedBy } = await dataOf(
        api.DELETE(`${collection}/{name}`, { params: { path: { namespace, name }, query: { dryRun: true } } }),
      );
      return { items: usedBy };
    },
  };
}

/** An empty input means that the field is left out. */
export function withoutBlanks<Spec extends object>(values: { [Key in keyof Spec]: Spec[Key] | null | '' }): Spec {
  const isBlank = (value: unknown): boolean => (value ?? '') === '' || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(values).filter(([, value]) => !isBlank(value))) as Spec;
}
