import { JsonText, objectOrEmpty } from '../../../platform/json/json-text.js';
import type { Consequences } from '../../../resources/resource.dto.js';
import { type ApiClient, namespacePath } from '../api-client.js';

/** How the resources of one kind are read and deleted, whichever routes serve them. */
export interface KindRoutes {
  list(): Promise<JsonText[]>;
  find(name: string): Promise<JsonText | undefined>;
  /** What would stop working if it were deleted. It throws if the server would refuse. */
  checkDelete(name: string): Promise<Consequences>;
  delete(name: string): Promise<unknown>;
}

export function namespacedRoutes(api: ApiClient, namespace: string, plural: string): KindRoutes {
  const all: string = `${namespacePath(namespace)}/${plural}`;
  const one = (name: string): string => `${all}/${encodeURIComponent(name)}`;
  return {
    list: async () => (await api.send('GET', all)).member('items')!.items(),
    find: (name) => api.find(one(name)),
    checkDelete: async (name): Promise<Consequences> => {
      const reply: JsonText = await (plural === 'models'
        ? api.send('GET', `${one(name)}/used-by`)
        : api.send('DELETE', `${one(name)}?dryRun=true`));
      return reply.value as Consequences;
    },
    delete: (name) => api.send('DELETE', one(name)),
  };
}

export const PUBLIC_MODELS: string = '/api/admin/public-models';

/** The admin's row for a public model, whose `json` is the Model. */
export async function findPublicRow(api: ApiClient, name: string): Promise<JsonText | undefined> {
  const rows: JsonText[] = await allPages(api, `${PUBLIC_MODELS}?search=${encodeURIComponent(name)}&`, 1000);
  return rows.find((row) => nameOf(row).toLowerCase() === name.toLowerCase());
}

export function publicModelRoutes(api: ApiClient): KindRoutes {
  const pathOf = async (name: string): Promise<string> =>
    `${PUBLIC_MODELS}/${(await findPublicRow(api, name))?.member('id')?.text ?? 0}`;
  const toModel = (row: JsonText): JsonText => {
    const model: Map<string, unknown> = new Map(row.member('json')!.members());
    const metadata: object = objectOrEmpty((model.get('metadata') as JsonText | undefined)?.value);
    return JsonText.of(model.set('kind', 'Model').set('metadata', { ...metadata, name: nameOf(row) }));
  };
  return {
    list: async () => (await allPages(api, `${PUBLIC_MODELS}?`, 1000)).map(toModel),
    find: (name) => findPublicRow(api, name).then((row) => row && toModel(row)),
    checkDelete: async (name) => api.get<Consequences>(`${await pathOf(name)}/used-by`),
    delete: async (name) => api.send('DELETE', await pathOf(name)),
  };
}

/** Teams, as the documents that apply reads. */
export function teamRoutes(api: ApiClient): KindRoutes {
  const one = (name: string): string => `/api/groups/${encodeURIComponent(name)}`;
  const toTeam = (group: JsonText): JsonText => {
    const { name, display_name: displayName, description } = objectOrEmpty(group.value);
    const metadata: object = { name, displayName: displayName || undefined };
    return JsonText.of({
      apiVersion: 'verdict/v1',
      kind: 'Team',
      metadata,
      spec: { description: description || undefined },
    });
  };
  return {
    list: async () => (await allPages(api, '/api/groups?', 100)).map(toTeam),
    find: (name) => api.find(one(name)).then((group) => group && toTeam(group)),
    checkDelete: (name) => api.send('DELETE', `${one(name)}?dryRun=true`).then(() => ({ usedBy: [] })),
    delete: (name) => api.send('DELETE', one(name)),
  };
}

function nameOf(row: JsonText): string {
  return row.member('name')!.value as string;
}

async function allPages(api: ApiClient, prefix: string, limit: number): Promise<JsonText[]> {
  const rows: JsonText[] = [];
  for (let page: number = 1; rows.length === (page - 1) * limit; page++) {
    rows.push(...(await api.send('GET', `${prefix}limit=${limit}&page=${page}`)).member('items')!.items());
  }
  return rows;
}
