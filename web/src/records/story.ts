import type { UseQueryResult } from '@tanstack/react-query';
import { api, type Schemas } from '../api/client';
import { useApi } from '../api/queries';
import { useSession } from '../session/session';

export type Story = Schemas['StoryDto'];

export function useStory(id: number): UseQueryResult<Story> {
  const { namespace } = useSession();
  return useApi(
    ['story', namespace, id],
    () => api.GET('/api/v1/namespaces/{namespace}/events/{id}/story', { params: { path: { namespace, id } } }),
    { refetchInterval: ({ state }) => (state.data && isUnderWay(state.data) ? 2000 : 10_000) },
  );
}

function isUnderWay({ status, deliveries }: Story): boolean {
  return status !== 'settled' || deliveries.some((delivery) => delivery.status === 'pending');
}
