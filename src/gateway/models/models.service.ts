import { Injectable } from '@nestjs/common';
import { type Namespace, NamespacesService } from '../../identity/teams/namespaces.service.js';
import { roleAllows } from '../../identity/teams/roles.js';
import { TEAM_CONTENTS, type TeamContent } from '../../identity/teams/team-contents.js';
import type { User } from '../../identity/teams/user.entity.js';
import { Database, type Reader, type Transaction } from '../../platform/database/database.js';
import { conflict, notFound } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Extends } from '../../platform/extensions.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import { byCodePoint } from '../catalog/access-policy.js';
import { ModelEntity } from '../catalog/model.entity.js';
import { modelsIn } from '../catalog/models-in.js';
import { deleteModel, findModel, insertModel, type ModelPlace, updateModel } from './model-rows.js';
import { type ModelContent, ModelValidator } from './model-validator.js';
import type { SavedModel } from './model.dto.js';

/** Personal and team models. */
@Injectable()
@Extends(TEAM_CONTENTS)
export class ModelsService implements TeamContent {
  readonly contentName: string = 'models';

  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly validator: ModelValidator,
  ) {}

  isHeldIn(reader: Reader, namespaceId: number): Promise<boolean> {
    return reader.existsBy(ModelEntity, { namespaceId });
  }

  async list(user: User, namespaceName: string): Promise<ModelEntity[]> {
    const namespace: Namespace | undefined = await this.namespaces.find(user, namespaceName);
    if (namespace === undefined || !roleAllows(namespace.role, 'read')) return [];
    const models: ModelEntity[] = await modelsIn(this.database.read, [namespace.id]);
    return models.sort((a, b) => byCodePoint(a.nameKey, b.nameKey));
  }

  async get(user: User, namespaceName: string, name: string): Promise<ModelEntity> {
    return existing(this.database.read, await this.namespaces.require(user, namespaceName, 'read'), name);
  }

  create(user: User, namespaceName: string, json: unknown, options: SaveOptions): Promise<SavedModel> {
    return this.namespaces.change(
      user,
      namespaceName,
      'create',
      async (transaction, namespace) => {
        const content: ModelContent = this.validator.accept(json, { isPublic: false });
        const name: unknown = content.document.metadata?.name;
        if (typeof name !== 'string') throw InvalidInput.at(['metadata', 'name'], 'is required');
        if (await findModel(transaction, namespace.id, name))
          throw conflict(`Model '${name}' already exists`, 'name_taken');

        const place: ModelPlace = {
          namespaceId: namespace.id,
          type: namespace.kind,
          namespace: namespace.name,
          ownerUserId: user.id,
        };
        return insertModel(transaction, user, place, name, content);
      },
      options,
    );
  }

  replace(user: User, namespaceName: string, name: string, json: unknown, options: SaveOptions): Promise<SavedModel> {
    return this.namespaces.change(
      user,
      namespaceName,
      'update',
      async (transaction, namespace) => {
        const before: ModelEntity = await existing(transaction, namespace, name);
        const content: ModelContent = this.validator.accept(json, { isPublic: false, before });
        return updateModel(transaction, user, before, content);
      },
      options,
    );
  }

  delete(user: User, namespaceName: string, name: string, options?: SaveOptions): Promise<void> {
    const work = async (transaction: Transaction, namespace: Namespace): Promise<void> =>
      deleteModel(transaction, user, await existing(transaction, namespace, name));
    return this.namespaces.change(user, namespaceName, 'delete', work, options);
  }
}

async function existing(reader: Reader, namespace: Namespace, name: string): Promise<ModelEntity> {
  const model: ModelEntity | null = await findModel(reader, namespace.id, name);
  if (model === null) throw notFound('Model not found');
  return model;
}
