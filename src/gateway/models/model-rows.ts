import { DEFAULT_NAMESPACE, PUBLIC_NAMESPACE_ID } from '../../identity/teams/namespace.entity.js';
import { type Actor, audit, changedFields, type AuditSubject } from '../../platform/audit/audit.js';
import type { Reader, Transaction } from '../../platform/database/database.js';
import { insertRow, updateRow } from '../../platform/database/rows.js';
import { badRequest } from '../../platform/errors/api-error.js';
import { catalogIdOf } from '../catalog/catalog-id.js';
import { envText } from '../catalog/model-document.js';
import { type Model, ModelEntity, nameKeyOf } from '../catalog/model.entity.js';
import type { ModelContent } from './model-validator.js';
import { withWarnings } from './model-warnings.js';
import type { SavedModel } from './model.dto.js';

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
  actor: Actor,
  place: ModelPlace,
  name: string,
  content: ModelContent,
): Promise<SavedModel> {
  if ((await transaction.countBy(ModelEntity, { namespaceId: place.namespaceId })) >= MAX_MODELS_IN_NAMESPACE) {
    throw badRequest(`A namespace may hold at most ${MAX_MODELS_IN_NAMESPACE} models`);
  }
  await audit(transaction, actor, 'created', subjectOf({ ...place, name }));
  const now: Date = new Date();
  const model: ModelEntity = await insertRow(transaction, ModelEntity, {
    ...place,
    ...identityOf(place, name),
    ...content,
    providerModelId: providerModelIdOf(content),
    isActive: true,
    revision: 1,
    createdAt: now,
    updatedAt: now,
  });
  return withWarnings(transaction, model);
}

export async function updateModel(
  transaction: Transaction,
  actor: Actor,
  before: ModelEntity,
  changes: ModelContent & Partial<Model>,
): Promise<SavedModel> {
  const after: ModelEntity = await updateRow(transaction, ModelEntity, before, {
    ...changes,
    providerModelId: providerModelIdOf(changes),
    revision: before.revision + 1,
    updatedAt: new Date(),
  });
  await audit(transaction, actor, 'updated', subjectOf(after), {
    changed: changedFields(auditedFieldsOf(before), auditedFieldsOf(after)),
    was: after.name === before.name ? undefined : before.name,
  });
  return withWarnings(transaction, after);
}

export async function deleteModel(transaction: Transaction, actor: Actor, model: Model): Promise<void> {
  await transaction.delete(ModelEntity, model.id);
  await audit(transaction, actor, 'deleted', subjectOf(model));
}

/** Null for one that no request could name. */
function providerModelIdOf({ document }: ModelContent): string | null {
  const modelId: string = envText(document, 'model_id') ?? '';
  return /^[^\0\p{Surrogate}]{1,128}$/u.test(modelId) ? modelId : null;
}

function subjectOf({ namespaceId, name }: Pick<Model, 'namespaceId' | 'name'>): AuditSubject {
  return { namespaceId, kind: 'Model', name };
}

function auditedFieldsOf({ document: { spec, metadata }, name, isActive, secrets }: Model): object {
  return {
    ...spec,
    displayName: metadata?.displayName,
    name,
    isActive,
    address: secrets.destination,
    secrets: secrets.sealed,
  };
}
