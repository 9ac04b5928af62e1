import { Injectable } from '@nestjs/common';
import type { NamespaceKind } from '../../../identity/teams/namespace.entity.js';
import type { User } from '../../../identity/teams/user.entity.js';
import { forbidden, notFound } from '../../../platform/errors/api-error.js';
import { isOpenTo, isWhitelisted, offeredTo } from '../../catalog/access-policy.js';
import { CatalogService } from '../../catalog/catalog.service.js';
import { modelTypeOf } from '../../catalog/model-document.js';
import { ambiguous } from '../../catalog/model-reference.js';
import { type Model, type ModelEntity, nameKeyOf } from '../../catalog/model.entity.js';
import type { UnifiedListQuery } from './model-listing.dto.js';

const LOOKUP_ORDER: readonly NamespaceKind[] = ['user', 'public', 'group'];

/** Models of every type and source, as model pickers show them. */
@Injectable()
export class ModelListingService {
  constructor(private readonly catalog: CatalogService) {}

  async unified(user: User, query: UnifiedListQuery): Promise<ModelEntity[]> {
    return offeredTo(
      user,
      await this.catalog.reachable(user),
      (model) => isInScope(model, query) && isOfKind(model, query),
    );
  }

  async named(user: User, name: string, source?: NamespaceKind): Promise<ModelEntity> {
    const namesakes: ModelEntity[] = (await this.catalog.reachable(user))
      .filter(({ nameKey, type }) => nameKey === nameKeyOf(name) && type === (source ?? type))
      .toSorted((a, b) => LOOKUP_ORDER.indexOf(a.type) - LOOKUP_ORDER.indexOf(b.type));
    const open: ModelEntity[] = namesakes.filter((each) => each.type === 'user' || isOpenTo(user, each));
    const [model] = open;
    if (model?.type === 'group' && open.length > 1) throw ambiguous(open);
    if (model !== undefined) return model;
    if (namesakes.some((each) => each.type === 'public' && !isWhitelisted(user, each))) {
      throw forbidden("You are not on this model's whitelist");
    }
    throw notFound('Model not found');
  }

  async publicModels(user: User): Promise<ModelEntity[]> {
    return offeredTo(user, await this.catalog.reachable(user), ({ type }) => type === 'public');
  }

  async publicModel(user: User, id: number): Promise<ModelEntity> {
    const model: ModelEntity | undefined = (await this.publicModels(user)).find((each) => each.id === id);
    if (model === undefined) throw notFound('Model not found');
    return model;
  }
}

function isInScope({ type, namespace }: Model, { scope, group_name: team = namespace }: UnifiedListQuery): boolean {
  if (type === 'public' || scope === 'all') return true;
  return scope === 'personal' ? type === 'user' : type === 'group' && namespace === team;
}

function isOfKind({ document }: Model, query: UnifiedListQuery): boolean {
  const modelType: string = modelTypeOf(document);
  // A shell lists models to chat with, and a decision model writes no text.
  if (query.shell_type !== undefined && modelType === 'decision') return false;
  if (query.client_origin === 'wework' && document.spec.isWeworkAvailable !== true) return false;
  return modelType === (query.model_category_type ?? modelType);
}
