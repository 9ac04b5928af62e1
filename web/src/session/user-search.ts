import { useDebouncedValue } from '@mantine/hooks';
import { api } from '../api/client';
import { useApi } from '../api/queries';

/** The names of other users that match what is being typed. */
export function useUserSuggestions(typed: string): string[] {
  const [q] = useDebouncedValue(typed.trim() || undefined, 200);
  const { data } = useApi(['user-search', q], () => api.GET('/api/users/search', { params: { query: { q } } }));
  return data?.users.map(({ user_name }) => user_name) ?? [];
}
