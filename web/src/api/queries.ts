import {
  MutationCache,
  type Query,
  QueryCache,
  QueryClient,
  type QueryKey,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import { dataOf } from './client';
import { ApiFailure, isRefusal } from './failure';
import { currentLogin, onTokenChange } from './token';

/** The user and their teams. */
export const ACCOUNT: QueryKey = ['account'];

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, where being offline does not matter.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !(error instanceof ApiFailure) },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, query): void {
      if (!isRefusal(error)) return;
      // It is gone, or no longer this user's to see, so the last copy must not stay on screen.
      query.setState({ data: undefined });
      if (!isAccount(query)) void refreshAccount();
    },
  }),
  // A refused or unanswered write often means that the page is out of date.
  mutationCache: new MutationCache({
    onError(error): void {
      if (!(error instanceof ApiFailure) || isRefusal(error) || error.status === 409) void refresh();
    },
  }),
});

onTokenChange(() => {
  // What one user was shown must not reach the next.
  if (currentLogin() === 'none') queryClient.clear();
  if (currentLogin() === 'active') void refresh();
});

export function isAccount({ queryKey }: Pick<Query, 'queryKey'>): boolean {
  return queryKey[0] === ACCOUNT[0];
}

export function refreshAccount(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ACCOUNT }, { cancelRefetch: false });
}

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
