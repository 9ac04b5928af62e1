import { succeeded } from './client.js';
import { YES_NO } from './verdict.js';

const PLURALS = { ProviderKey: 'provider-keys' };

export const namespacePath = (namespace) => `/api/v1/namespaces/${encodeURIComponent(namespace)}`;
export const collectionPath = (namespace, kind) =>
  `${namespacePath(namespace)}/${PLURALS[kind] ?? `${kind.toLowerCase()}s`}`;
export const manifest = (kind, name, spec) => ({ apiVersion: 'verdict/v1', kind, metadata: { name }, spec });

/** Creates a resource, and returns the server's reply with its `name` and `path`. */
export async function createResource(client, namespace, kind, name, spec) {
  const collection = collectionPath(namespace, kind);
  const created = await succeeded(client.post(collection, manifest(kind, name, spec)));
  return { ...created, name, path: `${collection}/${encodeURIComponent(name)}` };
}

/** A new team with one model on the mock provider, and ways to fill it as its Owner. */
export async function workbench(verdict, { members = [], owner = verdict.admin } = {}) {
  const namespace = await verdict.team(owner, members);
  const model = await verdict.addModel(owner, { namespace });
  const create = (kind, name, spec) => createResource(owner, namespace, kind, name, spec);
  const decision = (name, spec = {}) => create('Decision', name, { model: model.id, question: YES_NO, ...spec });
  return { owner, namespace, base: namespacePath(namespace), model, create, decision };
}
