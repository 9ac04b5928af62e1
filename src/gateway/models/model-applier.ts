import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { requireAdmin } from '../../identity/auth/auth.guard.js';
import { PUBLIC_NAMESPACE_ID } from '../../identity/teams/namespace.entity.js';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { User } from '../../identity/teams/user.entity.js';
import { Database } from '../../platform/database/database.js';
import { Extends } from '../../platform/extensions.js';
import { type JsonObject, objectOrEmpty } from '../../platform/json/json-text.js';
import { SecretKeeper } from '../../platform/secrets/stored-secrets.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import { type Applied, type Applier, APPLIERS, type Manifest } from '../../resources/apply/applier.js';
import type { ModelEntity } from '../catalog/model.entity.js';
import { findModel } from './model-rows.js';
import { toModelResource } from './model.dto.js';
import { ModelsService } from './models.service.js';
import { PublicModelsService } from './public/public-models.service.js';

/** The apply rolls back its own dry runs. */
const SAVE: SaveOptions = { dryRun: false };

@Injectable()
@Extends(APPLIERS)
export class ModelApplier implements Applier {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly models: ModelsService,
    private readonly publicModels: PublicModelsService,
    private readonly keeper: SecretKeeper,
  ) {}

  handles(kind: string): boolean {
    return kind === 'Model';
  }

  async apply(user: User, manifest: Manifest): Promise<Applied> {
    const before: ModelEntity | null = await findModel(
      this.database.read,
      await this.namespaceIdOf(user, manifest),
      manifest.name,
    );
    const after: ModelEntity = await this.save(user, manifest, before);
    const status: Applied['status'] = objectOrEmpty(toModelResource(after).status);
    if (before === null) return { result: 'created', status };
    const isSame: boolean =
      isDeepStrictEqual(contentOf(before), contentOf(after)) && this.keeper.areSame(before.secrets, after.secrets);
    return { result: isSame ? 'unchanged' : 'configured', status };
  }

  private async namespaceIdOf(user: User, { isPublic, namespace }: Manifest): Promise<number> {
    if (!isPublic) return (await this.namespaces.require(user, namespace, 'use')).id;
    requireAdmin(user);
    return PUBLIC_NAMESPACE_ID;
  }

  private save(
    user: User,
    { isPublic, namespace, name, json: text }: Manifest,
    before: ModelEntity | null,
  ): Promise<ModelEntity> {
    const json: JsonObject = objectOrEmpty(text.value);
    if (isPublic) {
      return before === null
        ? this.publicModels.publish(user, { name, json }, SAVE)
        : this.publicModels.update(user, before.id, { json }, SAVE);
    }
    return before === null
      ? this.models.create(user, namespace, json, SAVE)
      : this.models.replace(user, namespace, name, json, SAVE);
  }
}

/** What its author wrote. A field that is null means the same as one that is left out. */
function contentOf(model: ModelEntity): unknown {
  const { metadata: { displayName, labels } = {}, spec } = toModelResource(model);
  return JSON.parse(JSON.stringify({ displayName, labels, spec }, (_name, value: unknown) => value ?? undefined));
}
