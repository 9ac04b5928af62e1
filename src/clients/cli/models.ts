import type { CatalogDto } from '../../gateway/catalog/catalog.dto.js';
import { ApiClient } from './api-client.js';
import { type OutputOptions, report, table } from './output.js';

export const NO_MODELS: string = 'Your catalog is empty. Register a model with verdict apply -f, or ask an admin';

export async function listModels(options: OutputOptions): Promise<void> {
  const catalog: CatalogDto = await new ApiClient().get('/api/models/decisions');
  const rows: string[][] = catalog.models.map(({ displayName, modelId, protocol, type, namespace, id }) => [
    displayName,
    modelId,
    protocol,
    { user: 'personal', group: `team ${namespace}`, public: 'public' }[type],
    id,
  ]);
  report(options, catalog, () =>
    rows.length === 0 ? NO_MODELS : table([['NAME', 'PROVIDER ID', 'PROTOCOL', 'ACCESS', 'CATALOG ID'], ...rows]),
  );
}
