import type { UseQueryResult } from '@tanstack/react-query';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { useSession } from '../../session/session';

export function useVersion(name: string, version: number): UseQueryResult<Schemas['VersionDto']> {
  const { namespace } = useSession();
  return useApi(['version', namespace, name, version], () =>
    api.GET('/api/v1/namespaces/{namespace}/decisions/{name}/versions/{version}', {
      params: { path: { namespace, name, version } },
    }),
  );
}
