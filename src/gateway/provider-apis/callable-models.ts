import { Injectable } from '@nestjs/common';
import type { User } from '../../identity/teams/user.entity.js';
import { belongsInCatalog, offeredTo } from '../catalog/access-policy.js';
import { CatalogService } from '../catalog/catalog.service.js';
import { envText, modelTypeOf } from '../catalog/model-document.js';
import { isCatalogId, referredModel } from '../catalog/model-reference.js';
import type { Model, ModelEntity } from '../catalog/model.entity.js';

export interface ModelsByUse {
  readonly decision: readonly ModelEntity[];
  readonly chat: readonly ModelEntity[];
}

/** The models behind the `/v1` routes, as the access policy offers them to one caller at this moment. */
@Injectable()
export class CallableModels {
  constructor(private readonly catalog: CatalogService) {}

  decisionModel(caller: User, reference: string): Promise<Model> {
    return this.find(caller, reference, belongsInCatalog);
  }

  chatModel(caller: User, reference: string): Promise<Model> {
    return this.find(caller, reference, speaksChatCompletions);
  }

  async list(caller: User): Promise<ModelsByUse> {
    const reachable: ModelEntity[] = await this.catalog.reachable(caller);
    return {
      decision: offeredTo(caller, reachable, belongsInCatalog),
      chat: offeredTo(caller, reachable, speaksChatCompletions),
    };
  }

  private async find(caller: User, reference: string, wanted: (model: Model) => boolean): Promise<Model> {
    const found: Model[] = isCatalogId(reference)
      ? await this.catalog.reachableWithId(caller, reference)
      : await this.catalog.reachableCalled(caller, reference);
    return referredModel(offeredTo(caller, found, wanted), reference);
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
