import { type Kind, type Resource, useResources } from './resources';

/** A dialog's props stay as they were when it opened, so its form must look for a newer copy itself. */
export function useLiveCopy<Of extends Kind>(kind: Of, opened: Resource<Of> | undefined): Resource<Of> | undefined {
  const { data: all } = useResources(kind);
  return opened && (all?.find(({ metadata }) => metadata.name === opened.metadata.name) ?? opened);
}
