import { Injectable } from '@nestjs/common';
import { PUBLIC_NAMESPACE_ID } from '../../identity/teams/namespace.entity.js';
import { TEAMS_OF_USERS } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { batched } from '../../platform/database/batched.js';
import { Database } from '../../platform/database/database.js';
import { findRows, marksFor } from '../../platform/database/rows.js';
import type { StoredSecrets } from '../../platform/secrets/stored-secrets.js';
import type { ModelDocument } from './model-document.js';
import { type Model, ModelEntity } from './model.entity.js';

const MODEL_COLUMNS: string = `m.id, m.catalog_id AS catalogId, m.type, m.namespace, m.owner_user_id AS ownerUserId,
  m.name, m.name_key AS nameKey, m.endpoint, m.document, m.secrets, m.is_active AS isActive`;

/** A namespace, and if it is a team's, one member through whom it was found. */
interface Reach {
  readonly namespaceId: number;
  readonly memberId: number | null;
}

interface ReachedModel extends Reach {
  readonly model: Model;
}

interface ModelRow extends Reach, Omit<Model, 'namespaceId' | 'document' | 'secrets' | 'isActive'> {
  readonly document: string;
  readonly secrets: string;
  readonly isActive: number;
}

interface Wish {
  readonly user: User;
  readonly catalogId: string;
}

/** Reads the models in a user's own namespace, their teams' and the public one, afresh each time. */
@Injectable()
export class ReachableModels {
  private readonly namesakesOf: (wish: Wish) => Promise<ReachedModel[]> = batched(
    (wishes) => this.readNamesakes(wishes),
    (reach, { user }) => isReachOf(user, reach),
  );

  constructor(private readonly database: Database) {}

  async all(user: User): Promise<ModelEntity[]> {
    const ids: number[] = (await this.read([user])).map(({ namespaceId }) => namespaceId);
    return findRows(this.database.read, ModelEntity, `namespace_id IN (${marksFor(ids)})`, ids);
  }

  async named(user: User, nameKey: string): Promise<Model[]> {
    return distinctModels(await this.readModels([user], '', '?', [nameKey]));
  }

  inNamespace(namespaceId: number, nameKey: string): Promise<Model[]> {
    return findRows(this.database.read, ModelEntity, 'namespace_id = ? AND name_key = ?', [namespaceId, nameKey]);
  }

  /** At least those that share a name with this model. */
  async namedLike(user: User, catalogId: string): Promise<Model[]> {
    return distinctModels(await this.namesakesOf({ user, catalogId }));
  }

  private readNamesakes(wishes: readonly Wish[]): Promise<ReachedModel[]> {
    const users: User[] = [...new Map(wishes.map(({ user }) => [user.id, user])).values()];
    const catalogIds: string[] = [...new Set(wishes.map(({ catalogId }) => catalogId))];
    const wanted: string = `CROSS JOIN models wanted ON wanted.catalog_id IN (${marksFor(catalogIds)})`;
    return this.readModels(users, wanted, 'wanted.name_key', catalogIds);
  }

  /** CROSS JOIN keeps SQLite to this order, in which every step is a lookup in a unique index. */
  private async readModels(
    users: User[],
    join: string,
    nameKey: string,
    parameters: string[],
  ): Promise<ReachedModel[]> {
    const joins: string = `${join} CROSS JOIN models m ON m.namespace_id = reachable.id AND m.name_key = ${nameKey}`;
    const rows: ModelRow[] = await this.read(users, `, ${MODEL_COLUMNS}`, joins, parameters);
    const models: Map<number, Model> = new Map();
    return rows.map((row) => {
      if (!models.has(row.id)) models.set(row.id, toModel(row));
      return { namespaceId: row.namespaceId, memberId: row.memberId, model: models.get(row.id)! };
    });
  }

  private read<Row extends Reach>(
    users: User[],
    columns: string = '',
    joins: string = '',
    parameters: string[] = [],
  ): Promise<Row[]> {
    const marks: string = marksFor(users);
    return this.database.query(
      `SELECT reachable.id AS namespaceId, reachable.member_id AS memberId ${columns} FROM (
         SELECT NULL AS member_id, id FROM namespaces WHERE id IN (${PUBLIC_NAMESPACE_ID}, ${marks})
         UNION ALL ${TEAMS_OF_USERS} WHERE m.user_id IN (${marks})
       ) reachable ${joins}`,
      [...users.map(({ namespaceId }) => namespaceId), ...users.map(({ id }) => id), ...parameters],
    );
  }
}

function isReachOf(user: User, { namespaceId, memberId }: Reach): boolean {
  return namespaceId === PUBLIC_NAMESPACE_ID || namespaceId === user.namespaceId || memberId === user.id;
}

/** A member of a team and of the team above it reaches the lower one twice. */
function distinctModels(reached: readonly ReachedModel[]): Model[] {
  return [...new Set(reached.map(({ model }) => model))];
}

function toModel(row: ModelRow): Model {
  return {
    ...row,
    document: JSON.parse(row.document) as ModelDocument,
    secrets: JSON.parse(row.secrets) as StoredSecrets,
    isActive: Boolean(row.isActive),
  };
}
