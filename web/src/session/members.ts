import type { UseQueryResult } from '@tanstack/react-query';
import { api, type Schemas } from '../api/client';
import { useApi } from '../api/queries';

export function useMembers(name: string): UseQueryResult<Schemas['MemberDto'][]> {
  return useApi(['members', name], () => api.GET('/api/groups/{name}/members', { params: { path: { name } } }));
}
