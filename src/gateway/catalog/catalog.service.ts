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

  /**
   * The decision models that the user may execute right now, the best default first: their own, then public ones, then
   * each team's from the one that they joined earliest, then the embedded one. Anybody can add a user to a team, so a
   * team must not come before what the user or an admin chose.
   */
  async list(user: User): Promise<ModelEntity[]> {
    const reachable: ModelEntity[] = await this.reachable(user);
    const joined: Map<number, number> = new Map(reachable.map(({ namespaceId }, place) => [namespaceId, place]));
    const rankOf = (model: Model): number =>
      isEmbedded(model)
        ? reachable.length
        : { user: -2, public: -1, group: joined.get(model.namespaceId)! }[model.type];
    return offeredTo(user, reachable, belongsInCatalog).sort((a, b) => rankOf(a) - rankOf(b));
  }

  /** One entry of that list, in one indexed read. */
  async get(user: User, catalogId: string): Promise<Model> {
    const [model] = offeredTo(user, await this.reachableWithId(user, catalogId), belongsInCatalog);
    if (model === undefined) throw new ModelNotFound();
    return model;
  }

  /** Every model in the user's own namespace, their teams' and the public one, before the policy is applied. */
  async reachable(user: User): Promise<ModelEntity[]> {
    return this.switchedOn(await this.models.all(user));
  }

  /** The one of `reachable` that has this catalog id, if any does. */
  async reachableWithId(user: User, catalogId: string): Promise<Model[]> {
    return this.switchedOn(await this.models.withCatalogId(user, catalogId));
  }

  /** Those of `reachable` that have this name or this provider id. */
  async reachableCalled(user: User, reference: string): Promise<Model[]> {
    return this.switchedOn(await this.models.withNameOrProviderId(user, reference));
  }

  /** Those of `reachable` that have this name key. */
  async reachableNamed(user: User, nameKey: string): Promise<Model[]> {
    return this.switchedOn(await this.models.named(user, nameKey));
  }

  /** The model of this name in one namespace, before the policy is applied. */
  async inNamespace(namespaceId: number, name: string): Promise<ModelEntity | undefined> {
    return this.switchedOn(await this.models.inNamespace(namespaceId, nameKeyOf(name)))[0];
  }

  isSwitchedOn(model: Model): boolean {
    return this.settings.VERDICT_EMBEDDED_MODEL === 'on' || !isEmbedded(model);
  }

  private switchedOn<Row extends Model>(models: readonly Row[]): Row[] {
    return models.filter((model) => this.isSwitchedOn(model));
  }
}
