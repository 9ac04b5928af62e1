import { Injectable } from '@nestjs/common';
import type { ModelPointer } from '../../gateway/apps/app.js';
import { belongsInCatalog, offeredTo } from '../../gateway/catalog/access-policy.js';
import { CatalogService } from '../../gateway/catalog/catalog.service.js';
import { type Model, nameKeyOf } from '../../gateway/catalog/model.entity.js';
import type { User } from '../../identity/teams/user.entity.js';
import { InvalidInput, within } from '../../platform/errors/invalid-input.js';
import { isJsonObject } from '../../platform/json/json-text.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Member } from '../../resources/resource-kind.js';
import { missingReference } from '../../resources/resource-store.js';
import { ModelReferenceDto } from './decision.dto.js';
import { referenceTo } from './versions/changes.js';

const CATALOG_ID: RegExp = /^[0-9a-f]{64}$/;

/** Which model a decision means, and whether a user may still execute it. */
@Injectable()
export class ModelChoice {
  constructor(private readonly catalog: CatalogService) {}

  /** The model that a `model` field names, among those that this member may give a decision or an App here. */
  async choose(
    { user, namespace }: Member,
    reference: unknown,
    wanted: (model: Model) => boolean = belongsInCatalog,
  ): Promise<ModelPointer> {
    const named: Model[] = offeredTo(user, await this.named(user, reference), wanted);
    const allowed: Model[] = named.filter((model) => suits(namespace, model));
    if (allowed.length === 0 && named.length > 0)
      throw InvalidInput.at(['model'], "must be one of this team's models or a public one");
    if (allowed.length === 0) throw missingReference(['model'], 'a model of your catalog');

    const model: Model | undefined =
      allowed.find(({ namespaceId }) => namespaceId === namespace.id) ??
      allowed.find(({ type }) => type === 'public') ??
      (allowed.length === 1 ? allowed[0] : undefined);
    if (model === undefined)
      throw InvalidInput.at(['model', 'namespace'], 'must say which team: several have a model of that name');
    return { namespaceId: model.namespaceId, type: model.type, namespace: model.namespace, name: model.name };
  }

  /** The same for one entry of a `models` field. */
  chooseAt(
    member: Member,
    reference: unknown,
    index: number,
    wanted?: (model: Model) => boolean,
  ): Promise<ModelPointer> {
    return this.choose(member, reference, wanted).catch((error: unknown) => {
      if (!(error instanceof InvalidInput)) throw error;
      throw new InvalidInput(
        error.problems.map((each) => ({ ...each, path: ['models', index, ...each.path.slice(1)] })),
      );
    });
  }

  /** A `model` field for the first model of the member's catalog that a decision here may have. */
  async firstFor({ user, namespace }: Member): Promise<object> {
    const model: Model | undefined = (await this.catalog.list(user)).find((each) => suits(namespace, each));
    if (model === undefined)
      throw missingReference(['model'], 'a model of your catalog, which has none for this namespace');
    return referenceTo(model);
  }

  private async named(user: User, reference: unknown): Promise<Model[]> {
    if (typeof reference === 'string' && CATALOG_ID.test(reference)) {
      return (await this.catalog.reachable(user)).filter(({ catalogId }) => catalogId === reference);
    }
    if (typeof reference !== 'string' && !isJsonObject(reference)) {
      throw InvalidInput.at(['model'], 'must be a catalog id, a name, or an object with a name and a type');
    }
    const given: unknown = typeof reference === 'string' ? { name: reference } : reference;
    const { name, type, namespace } = within(['model'], () => parseDto(ModelReferenceDto, given));
    return (await this.catalog.reachableNamed(user, nameKeyOf(name))).filter(
      (model) => model.type === (type ?? model.type) && model.namespace === (namespace ?? model.namespace),
    );
  }
}

/** Any other model would lend one member's key, or another team's, to everyone in this one. */
function suits(namespace: Member['namespace'], { type, namespaceId }: Model): boolean {
  return namespace.kind === 'user' || type === 'public' || namespaceId === namespace.id;
}
