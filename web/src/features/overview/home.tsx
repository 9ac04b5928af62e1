import type { ReactNode } from 'react';
import { Navigate } from 'react-router';
import { api, dataOf } from '../../api/client';
import { useApi } from '../../api/queries';
import { useSession } from '../../session/session';
import { Loaded } from '../../ui/loaded';

/** Opens on the overview once a namespace has traffic, and until then on the playground. */
export function Home(): ReactNode {
  const { namespace, can } = useSession();
  const hasTraffic = async (): Promise<{ data: boolean }> => {
    if (!can('read')) return { data: false };
    const path: { namespace: string } = { namespace };
    const lists: { items: unknown[] }[] = await Promise.all([
      dataOf(api.GET('/api/v1/namespaces/{namespace}/events', { params: { path, query: { limit: 1 } } })),
      ...(['api', 'tool'] as const).map((source) =>
        dataOf(
          api.GET('/api/v1/namespaces/{namespace}/evaluations', { params: { path, query: { source, limit: 1 } } }),
        ),
      ),
    ]);
    return { data: lists.some(({ items }) => items.length > 0) };
  };
  return (
    <Loaded query={useApi(['has-traffic', namespace], hasTraffic, { gcTime: 0 })}>
      {(isBusy) => <Navigate to={isBusy ? '/overview' : '/playground'} replace />}
    </Loaded>
  );
}
