import { QueryClient, type QueryKey, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { dataOf } from './client';
import { ApiFailure } from './failure';
import { onTokenChange } from './token';

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, where being offline does not matter.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !(error instanceof ApiFailure) },
    mutations: { networkMode: 'always' },
  },
});

// What one user was shown must not reach the next.
onTokenChange(() => queryClient.clear());

/** One call's reply. `key` must hold everything that the call depends on, the namespace included. */
export function useApi<Data>(
  key: QueryKey,
  call: () => Promise<{ data?: Data }>,
  options?: Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'>,
): UseQueryResult<Data> {
  return useQuery({ queryKey: key, queryFn: () => dataOf(call()), ...options });
}

/** Reads again whatever is on screen. Statuses are computed from other resources, so any write may change any. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}
