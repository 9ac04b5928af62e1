import { Injectable } from '@nestjs/common';
import type { User } from '../../identity/teams/user.entity.js';
import { ApiError } from '../../platform/errors/api-error.js';
import { Settings } from '../../platform/settings/settings.js';
import { belongsInCatalog, isEmbedded, offeredTo } from './access-policy.js';
import { type Model, type ModelEntity, nameKeyOf } from './model.entity.js';
import { ReachableModels } from './reachable-models.js';

export class ModelNotFound extends ApiError {
  constructor() {
    super(404, 'model_not_found', 'Decision model is not available');
  }
}

/** Applies the access policy to the models that a user reaches. It decrypts nothing. */
@Injectable()
export class CatalogService {
  constructor(
    private readonly models: ReachableModels,
    private readonly settings: Settings,
  ) {}

  /** The decision models that the user may execute right now. */
  async list(user: User): Promise<ModelEntity[]> {
    return offeredTo(user, await this.reachable(user), belongsInCatalog);
  }

  /** One entry of that list, in one indexed read: only models of the same name can hide it. */
  async get(user: User, catalogId: string): Promise<Model> {
    const namesakes: Model[] = this.switchedOn(await this.models.namedLike(user, catalogId));
    const model: Model | undefined = offeredTo(user, namesakes, belongsInCatalog).find(
      (each) => each.catalogId === catalogId,
    );
    if (model === undefined) throw new ModelNotFound();
    return model;
  }

  /** Every model in the user's own namespace, their teams' and the public one, before the policy is applied. */
  async reachable(user: User): Promise<ModelEntity[]> {
    return this.switchedOn(await this.models.all(user));
  }

  /** Those of `reachable` that have this name key. */
  async reachableNamed(user: User, nameKey: string): Promise<Model[]> {
    return this.switchedOn(await this.models.named(user, nameKey));
  }

  /** The model of this name in one namespace, before the policy is applied. */
  async inNamespace(namespaceId: number, name: string): Promise<Model | undefined> {
    return this.switchedOn(await this.models.inNamespace(namespaceId, nameKeyOf(name)))[0];
  }

  isSwitchedOn(model: Model): boolean {
    return this.settings.VERDICT_EMBEDDED_MODEL === 'on' || !isEmbedded(model);
  }

  private switchedOn<Row extends Model>(models: readonly Row[]): Row[] {
    return models.filter((model) => this.isSwitchedOn(model));
  }
}
