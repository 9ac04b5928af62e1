import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import type { StoredSecrets } from '../credentials/stored-secrets.js';
import { Database } from '../platform/database/database.js';
import { ApiError } from '../platform/errors/api-error.js';
import { Settings } from '../platform/settings/settings.js';
import { PUBLIC_NAMESPACE_ID } from '../teams/namespace.entity.js';
import { TEAMS_OF_USER } from '../teams/namespaces.service.js';
import type { User } from '../teams/user.entity.js';
import { belongsInCatalog, isEmbedded, offeredTo } from './access-policy.js';
import type { ModelDocument } from './model-document.js';
import { type Model, ModelEntity } from './model.entity.js';

/** Takes the user's namespace id, then their id. */
const REACHABLE_NAMESPACES: string = `
  SELECT ? AS id UNION SELECT ${PUBLIC_NAMESPACE_ID} UNION ${TEAMS_OF_USER}`;

const reachableModelsNamed = (nameKey: string): string => `
  SELECT m.id, m.namespace_id AS namespaceId, m.catalog_id AS catalogId, m.type, m.namespace,
    m.owner_user_id AS ownerUserId, m.name, m.name_key AS nameKey, m.endpoint, m.document, m.secrets,
    m.is_active AS isActive
  FROM (${REACHABLE_NAMESPACES}) reachable
  CROSS JOIN models m ON m.namespace_id = reachable.id AND m.name_key = ${nameKey}`;

const NAMESAKES_BY_NAME: string = reachableModelsNamed('?');
const NAMESAKES_BY_CATALOG_ID: string = reachableModelsNamed('(SELECT name_key FROM models WHERE catalog_id = ?)');

interface ModelRow extends Omit<Model, 'document' | 'secrets' | 'isActive'> {
  readonly document: string;
  readonly secrets: string;
  readonly isActive: number;
}

export class ModelNotFound extends ApiError {
  constructor() {
    super(404, 'model_not_found', 'Decision model is not available');
  }
}

/** Reads models for the access policy, afresh each time. It decrypts nothing. */
@Injectable()
export class CatalogService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  /** The decision models that the user may execute right now. */
  async list(user: User): Promise<ModelEntity[]> {
    return offeredTo(user, await this.reachable(user), belongsInCatalog);
  }

  /** One entry of that list, in one indexed read: only models of the same name can hide it. */
  async get(user: User, catalogId: string): Promise<Model> {
    const namesakes: Model[] = await this.namesakes(NAMESAKES_BY_CATALOG_ID, user, catalogId);
    const model: Model | undefined = offeredTo(user, namesakes, belongsInCatalog).find(
      (each) => each.catalogId === catalogId,
    );
    if (model === undefined) throw new ModelNotFound();
    return model;
  }

  /** Every model in the user's own namespace, their teams' and the public one, before the policy is applied. */
  async reachable(user: User): Promise<ModelEntity[]> {
    const namespaces: { id: number }[] = await this.database.query(REACHABLE_NAMESPACES, [user.namespaceId, user.id]);
    const models: ModelEntity[] = await this.database.read.findBy(ModelEntity, {
      namespaceId: In(namespaces.map(({ id }) => id)),
    });
    return models.filter((model) => this.isSwitchedOn(model));
  }

  /** Those of `reachable` that have this name key. */
  reachableNamed(user: User, nameKey: string): Promise<Model[]> {
    return this.namesakes(NAMESAKES_BY_NAME, user, nameKey);
  }

  isSwitchedOn(model: Model): boolean {
    return this.settings.VERDICT_EMBEDDED_MODEL === 'on' || !isEmbedded(model);
  }

  private async namesakes(sql: string, user: User, key: string): Promise<Model[]> {
    const rows: ModelRow[] = await this.database.query(sql, [user.namespaceId, user.id, key]);
    return rows.map(toModel).filter((model) => this.isSwitchedOn(model));
  }
}

function toModel(row: ModelRow): Model {
  return {
    ...row,
    document: JSON.parse(row.document) as ModelDocument,
    secrets: JSON.parse(row.secrets) as StoredSecrets,
    isActive: Boolean(row.isActive),
  };
}
