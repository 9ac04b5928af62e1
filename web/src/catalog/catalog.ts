import type { UseQueryResult } from '@tanstack/react-query';
import { api, type Schemas } from '../api/client';
import { useApi } from '../api/queries';

export type CatalogModel = Schemas['CatalogEntryDto'];

/** The models that this user may execute, in every namespace. */
export function useCatalog(): UseQueryResult<Schemas['CatalogDto']> {
  return useApi(['catalog'], () => api.GET('/api/models/decisions'));
}
