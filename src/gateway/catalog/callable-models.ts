import { Injectable } from '@nestjs/common';
import type { Caller } from '../apps/callers.service.js';
import { belongsInCatalog, canBeCalled, offeredTo, speaksChatCompletions } from './access-policy.js';
import { CatalogService, ModelNotFound } from './catalog.service.js';
import { type CallableModel, GrantedModels } from './granted-models.js';
import { isCatalogId, referredModel } from './model-reference.js';
import type { Model, ModelEntity } from './model.entity.js';

export interface ModelsByUse {
  readonly decision: readonly ModelEntity[];
  readonly chat: readonly ModelEntity[];
}

/** The models that one caller may call at this moment: a user's whole catalog, or an App's list and nothing else. */
@Injectable()
export class CallableModels {
  constructor(
    private readonly catalog: CatalogService,
    private readonly granted: GrantedModels,
  ) {}

  /** Its decision models, the best default first. */
  async defaultFirst({ user, app }: Caller): Promise<readonly Model[]> {
    return user ? this.catalog.list(user) : (await this.granted.usable(app)).filter(belongsInCatalog);
  }

  async list({ user, app }: Caller): Promise<ModelsByUse> {
    const offered: ModelEntity[] = user
      ? offeredTo(user, await this.catalog.reachable(user), canBeCalled)
      : await this.granted.usable(app);
    return { decision: offered.filter(belongsInCatalog), chat: offered.filter(speaksChatCompletions) };
  }

  async withCatalogId({ user, app }: Caller, catalogId: string): Promise<CallableModel> {
    if (user) return { model: await this.catalog.get(user, catalogId), user };
    const found: CallableModel | undefined = (await this.granted.called(app, catalogId)).find(
      ({ model }) => model.catalogId === catalogId && belongsInCatalog(model),
    );
    if (found === undefined) throw new ModelNotFound();
    return found;
  }

  decisionModel(caller: Caller, reference: string): Promise<CallableModel> {
    return this.find(caller, reference, belongsInCatalog);
  }

  chatModel(caller: Caller, reference: string): Promise<CallableModel> {
    return this.find(caller, reference, speaksChatCompletions);
  }

  private async find(
    { user, app }: Caller,
    reference: string,
    wanted: (model: Model) => boolean,
  ): Promise<CallableModel> {
    if (user === undefined) {
      const granted: CallableModel[] = await this.granted.called(app, reference);
      const model: Model = referredModel(granted.map((each) => each.model).filter(wanted), reference);
      return granted.find((each) => each.model === model)!;
    }
    const found: Model[] = isCatalogId(reference)
      ? await this.catalog.reachableWithId(user, reference)
      : await this.catalog.reachableCalled(user, reference);
    return { model: referredModel(offeredTo(user, found, wanted), reference), user };
  }
}
