import { Injectable } from '@nestjs/common';
import type { User } from '../../identity/teams/user.entity.js';
import { belongsInCatalog, offeredTo } from '../catalog/access-policy.js';
import { CatalogService } from '../catalog/catalog.service.js';
import { envText, modelTypeOf } from '../catalog/model-document.js';
import type { Model, ModelEntity } from '../catalog/model.entity.js';
import { isCatalogId, referredModel } from './model-reference.js';

export interface ModelsByUse {
  readonly decision: readonly ModelEntity[];
  readonly chat: readonly ModelEntity[];
}

/** The models behind the `/v1` routes, as the access policy offers them to one caller at this moment. */
@Injectable()
export class CallableModels {
  constructor(private readonly catalog: CatalogService) {}

  async decisionModel(caller: User, reference: string): Promise<Model> {
    // An id needs one indexed read, where a name needs the whole catalog.
    if (isCatalogId(reference)) return this.catalog.get(caller, reference);
    return referredModel(await this.catalog.list(caller), reference);
  }

  async chatModel(caller: User, reference: string): Promise<Model> {
    return referredModel(offeredTo(caller, await this.catalog.reachable(caller), speaksChatCompletions), reference);
  }

  async list(caller: User): Promise<ModelsByUse> {
    const reachable: ModelEntity[] = await this.catalog.reachable(caller);
    return {
      decision: offeredTo(caller, reachable, belongsInCatalog),
      chat: offeredTo(caller, reachable, speaksChatCompletions),
    };
  }
}

function speaksChatCompletions({ document }: Model): boolean {
  return (
    modelTypeOf(document) === 'llm' &&
    (document.spec.protocol ?? envText(document, 'model')) === 'openai' &&
    (document.spec.apiFormat ?? 'chat/completions') === 'chat/completions' &&
    ['base_url', 'model_id'].every((name) => envText(document, name)?.trim())
  );
}
