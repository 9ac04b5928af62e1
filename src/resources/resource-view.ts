import type { ResourceKind } from './resource-kind.js';
import { API_VERSION, type EnvelopeDto, type StatusDto } from './resource.dto.js';
import type { Resource } from './resource.entity.js';
import type { Found } from './resources.service.js';

export async function resourceView<Stored extends Resource>(
  kind: ResourceKind<Stored>,
  found: Found<Stored>,
): Promise<EnvelopeDto> {
  const { resource, namespace, shownOnce } = found;
  const { spec = resource.spec, status } = await kind.present(resource, found);
  const shared: StatusDto = { createdAt: resource.createdAt, updatedAt: resource.updatedAt, secrets: shownOnce };
  return {
    apiVersion: API_VERSION,
    kind: kind.name,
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
