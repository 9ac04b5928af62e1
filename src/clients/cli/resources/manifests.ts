import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { JsonText, objectOrEmpty } from '../../../platform/json/json-text.js';
import type { Kind } from '../../../resources/kinds.js';
import { readDocuments, type SourceDocument } from '../documents.js';
import { usageError } from '../exit.js';
import { kindNamed } from './kinds.js';

export interface SourceManifest extends SourceDocument {
  readonly kind: Kind;
  readonly name: string;
  readonly namespace: string;
}

/** Every resource in these files and folders, each with its kind and namespace written out. */
export async function readManifests(
  paths: readonly string[],
  namespace: string | undefined,
): Promise<SourceManifest[]> {
  const manifests: Map<string, SourceManifest> = new Map();
  for (const file of (await Promise.all(paths.map(filesAt))).flat()) {
    for (const document of (await readDocuments(file)).flatMap(listItems)) {
      const manifest: SourceManifest = toManifest(document, namespace);
      const identity: string = JSON.stringify([manifest.kind.name, manifest.namespace, manifest.name]);
      const twin: SourceManifest | undefined = manifests.get(identity);
      if (twin) throw usageError(`${manifest.origin}: ${twin.kind.name} '${twin.name}' is also at ${twin.origin}`);
      manifests.set(identity, manifest);
    }
  }
  if (manifests.size === 0) throw usageError(`There are no resources in ${paths.join(', ')}`);
  return [...manifests.values()];
}

async function filesAt(path: string): Promise<string[]> {
  const names: string[] | undefined = await readdir(path).catch(() => undefined);
  return (
    names
      ?.filter((name) => /\.(ya?ml|json)$/i.test(name))
      .toSorted()
      .map((name) => join(path, name)) ?? [path]
  );
}

/** An array, or a list as the API gives it, stands for its items. */
function listItems({ origin, json }: SourceDocument): SourceDocument[] {
  const list: JsonText = json.member('items') ?? json;
  if (list.kind !== 'array') return [{ origin, json }];
  return list.items().map((item, index) => ({ origin: `${origin} item ${index + 1}`, json: item }));
}

function toManifest({ origin, json }: SourceDocument, wanted: string | undefined): SourceManifest {
  if (json.kind !== 'object') throw usageError(`${origin}: a resource must be a map with kind, metadata and spec`);
  const { kind: kindText, metadata } = objectOrEmpty(json.value);
  const kind: Kind = kindNamed(kindText, `${origin}: kind`);
  const { name, namespace: own } = objectOrEmpty(metadata);
  if (typeof name !== 'string' || name === '') throw usageError(`${origin}: metadata.name is required, as text`);
  const named: unknown = own === 'default' || own === '' ? undefined : own;
  const namespace: unknown = named ?? wanted ?? 'default';
  if (typeof namespace !== 'string') throw usageError(`${origin}: metadata.namespace must be text`);
  if (namespace !== (wanted ?? namespace)) {
    throw usageError(`${origin}: metadata.namespace is '${namespace}', but --namespace is '${wanted}'`);
  }
  const fields: Map<string, unknown> = new Map(json.members());
  if (namespace !== 'default') fields.set('metadata', { ...objectOrEmpty(metadata), namespace });
  return { origin, kind, name, namespace, json: JsonText.of(fields.set('kind', kind.name)) };
}
