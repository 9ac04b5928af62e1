import type { UseQueryResult } from '@tanstack/react-query';
import { api, type Schemas } from '../api/client';
import { useApi } from '../api/queries';

export type CatalogModel = Schemas['CatalogEntryDto'];

/** The models that this user may execute, in every namespace. */
export function useCatalog(): UseQueryResult<Schemas['CatalogDto']> {
  return useApi(['catalog'], () => api.GET('/api/models/decisions'));
}

/** Only a public model spends somebody else's key. On any other, a price only says what its calls cost. */
export function isCharged({ type, price }: CatalogModel): boolean {
  return type === 'public' && price !== undefined && price.input + (price.output ?? 0) > 0;
}

/** Each model under what code should call it: its name, or its catalog id where the name is ambiguous. */
export function useSdkModels(): UseQueryResult<Schemas['SdkModelListDto']> {
  return useApi(['sdk-models'], () => api.GET('/v1/models'));
}
