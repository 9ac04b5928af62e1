import { catalogIdOf } from '../catalog/catalog-id.js';
import { type Model, ModelEntity, nameKeyOf } from '../catalog/model.entity.js';
import type { Reader, Transaction } from '../platform/database/database.js';
import { insertRow } from '../platform/database/rows.js';
import { badRequest } from '../platform/errors/api-error.js';
import { DEFAULT_NAMESPACE, PUBLIC_NAMESPACE_ID } from '../teams/namespace.entity.js';
import type { ModelContent } from './model-validator.js';

const MAX_MODELS_IN_NAMESPACE: number = 10_000;

export type ModelPlace = Pick<Model, 'namespaceId' | 'type' | 'namespace' | 'ownerUserId'>;

export const PUBLIC_PLACE: ModelPlace = {
  namespaceId: PUBLIC_NAMESPACE_ID,
  type: 'public',
  namespace: DEFAULT_NAMESPACE,
  ownerUserId: 0,
};

export function identityOf(place: ModelPlace, name: string): Pick<Model, 'name' | 'nameKey' | 'catalogId'> {
  return { name, nameKey: nameKeyOf(name), catalogId: catalogIdOf({ ...place, name }) };
}

export function findModel(reader: Reader, namespaceId: number, name: string): Promise<ModelEntity | null> {
  // MySQL would ignore trailing spaces, and no stored name has one.
  if (name.endsWith(' ')) return Promise.resolve(null);
  return reader.findOneBy(ModelEntity, { namespaceId, nameKey: nameKeyOf(name) });
}

/** The caller holds the namespace's lock, and has seen that the name is free. */
export async function insertModel(
  transaction: Transaction,
  place: ModelPlace,
  name: string,
  content: ModelContent,
): Promise<ModelEntity> {
  if ((await transaction.countBy(ModelEntity, { namespaceId: place.namespaceId })) >= MAX_MODELS_IN_NAMESPACE) {
    throw badRequest(`A namespace may hold at most ${MAX_MODELS_IN_NAMESPACE} models`);
  }
  const now: Date = new Date();
  return insertRow(transaction, ModelEntity, {
    ...place,
    ...identityOf(place, name),
    ...content,
    isActive: true,
    createdAt: now,
    updatedAt: now,
  });
}
