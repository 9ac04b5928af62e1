import { Injectable } from '@nestjs/common';
import { PUBLIC_NAMESPACE_ID } from '../../identity/teams/namespace.entity.js';
import type { User } from '../../identity/teams/user.entity.js';
import { Database } from '../../platform/database/database.js';
import type { SqlValue } from '../../platform/database/prepared-reads.js';
import { findRows } from '../../platform/database/rows.js';
import type { StoredSecrets } from '../../platform/secrets/stored-secrets.js';
import type { ModelDocument } from './model-document.js';
import { type Model, ModelEntity, nameKeyOf } from './model.entity.js';
import { modelsIn } from './models-in.js';

/** A user's namespaces: their own, the public one, and each team that they are a member of or that is below one. */
const NAMESPACES: string = `
  SELECT ? AS namespace_id, 0 AS membership_id
  UNION ALL SELECT ${PUBLIC_NAMESPACE_ID}, 0
  UNION ALL SELECT team_ancestors.team_id, team_members.id
    FROM team_members JOIN team_ancestors ON team_ancestors.ancestor_id = team_members.team_id
    WHERE team_members.user_id = ?`;

export const MODEL_COLUMNS: string = `m.id, m.namespace_id AS namespaceId, m.catalog_id AS catalogId, m.type, m.namespace,
  m.owner_user_id AS ownerUserId, m.name, m.name_key AS nameKey, m.endpoint, m.document, m.secrets, m.is_active AS isActive`;

const MODELS: string = `SELECT ${MODEL_COLUMNS} FROM (${NAMESPACES}) reachable JOIN models m USING (namespace_id)`;

const IN_JOINING_ORDER: string = `${NAMESPACES} ORDER BY membership_id`;
const BY_CATALOG_ID: string = `${MODELS} WHERE catalog_id = ?`;
const BY_NAME: string = `${MODELS} WHERE name_key = ?`;
const BY_PROVIDER_ID: string = `${MODELS} WHERE provider_model_id = ?`;
/** With OR in place of the union, every model of each namespace would be read. */
const BY_NAME_OR_PROVIDER_ID: string = `${BY_NAME} UNION ALL ${BY_PROVIDER_ID}`;

export interface ModelRow extends Omit<Model, 'document' | 'secrets' | 'isActive'> {
  readonly document: string;
  readonly secrets: string;
  readonly isActive: number;
}

/**
 * Reads the models in a user's namespaces, afresh each time. Every call makes one of these reads, so they are plain SQL.
 * `bench/stores.mjs` measures what that saves.
 */
@Injectable()
export class ReachableModels {
  constructor(private readonly database: Database) {}

  /** Those of a team that the user joined earlier come first. */
  async all(user: User): Promise<ModelEntity[]> {
    const reached: { namespace_id: number }[] = await this.database.query(IN_JOINING_ORDER, [
      user.namespaceId,
      user.id,
    ]);
    const ids: number[] = [...new Set(reached.map((row) => row.namespace_id))];
    const places: Map<number, number> = new Map(ids.map((id, place) => [id, place]));
    const models: ModelEntity[] = await modelsIn(this.database.read, ids);
    return models.sort((a, b) => places.get(a.namespaceId)! - places.get(b.namespaceId)!);
  }

  withCatalogId(user: User, catalogId: string): Promise<Model[]> {
    return this.read(BY_CATALOG_ID, user, catalogId);
  }

  named(user: User, nameKey: string): Promise<Model[]> {
    return this.read(BY_NAME, user, nameKey);
  }

  withNameOrProviderId(user: User, reference: string): Promise<Model[]> {
    return this.read(BY_NAME_OR_PROVIDER_ID, user, nameKeyOf(reference), reference);
  }

  inNamespace(namespaceId: number, nameKey: string): Promise<ModelEntity[]> {
    return findRows(this.database.read, ModelEntity, 'namespace_id = ? AND name_key = ?', [namespaceId, nameKey]);
  }

  /** `wanted` holds one value for each `MODELS` in the statement. */
  private async read(sql: string, user: User, ...wanted: string[]): Promise<Model[]> {
    const parameters: SqlValue[] = wanted.flatMap((value) => [user.namespaceId, user.id, value]);
    const rows: ModelRow[] = await this.database.lookUp(sql, parameters);
    // A member of a team and of the team above it reaches the lower one twice.
    return [...new Map(rows.map((row) => [row.id, row])).values()].map(toModel);
  }
}

export function toModel(row: ModelRow): Model {
  return {
    ...row,
    document: JSON.parse(row.document) as ModelDocument,
    secrets: JSON.parse(row.secrets) as StoredSecrets,
    isActive: Boolean(row.isActive),
  };
}
