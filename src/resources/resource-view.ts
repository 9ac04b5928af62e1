import type { Member, Presented, ResourceKind } from './resource-kind.js';
import { API_VERSION, type EnvelopeDto, type StatusDto } from './resource.dto.js';
import type { Resource } from './resource.entity.js';
import type { Found } from './resources.service.js';

export async function resourceView<Stored extends Resource>(
  kind: ResourceKind<Stored>,
  found: Found<Stored>,
): Promise<EnvelopeDto> {
  return envelopeOf(found, await kind.present(found.resource, found));
}

/** Of several of one namespace, in their order. */
export async function resourceViews<Stored extends Resource>(
  kind: ResourceKind<Stored>,
  resources: readonly Stored[],
  member: Member,
): Promise<EnvelopeDto[]> {
  const presented: Presented[] = await (kind.presentAll?.(resources, member) ??
    Promise.all(resources.map((resource) => kind.present(resource, member))));
  return resources.map((resource, index) => envelopeOf({ ...member, resource }, presented[index]!));
}

function envelopeOf(
  { resource, namespace, shownOnce }: Found,
  { spec = resource.spec, status }: Presented,
): EnvelopeDto {
  const shared: StatusDto = { createdAt: resource.createdAt, updatedAt: resource.updatedAt, secrets: shownOnce };
  return {
    apiVersion: API_VERSION,
    kind: resource.kind,
    metadata: {
      name: resource.name,
      namespace: namespace.name,
      displayName: resource.displayName ?? undefined,
      labels: resource.labels ? { ...resource.labels } : undefined,
      resourceVersion: String(resource.revision),
    },
    spec,
    status: { ...status, ...shared },
  };
}
