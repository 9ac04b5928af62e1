import { Injectable } from '@nestjs/common';
import { lockNamespace, PUBLIC_NAMESPACE_ID } from '../../../identity/teams/namespace.entity.js';
import type { User } from '../../../identity/teams/user.entity.js';
import { Database, type Transaction } from '../../../platform/database/database.js';
import { badRequest, notFound } from '../../../platform/errors/api-error.js';
import { within } from '../../../platform/errors/invalid-input.js';
import { type Page, pageOf } from '../../../platform/validation/paging.js';
import type { SaveOptions } from '../../../platform/validation/save-options.js';
import { byCodePoint } from '../../catalog/access-policy.js';
import { CatalogService } from '../../catalog/catalog.service.js';
import { displayNameOf, type ModelDocument } from '../../catalog/model-document.js';
import { type Model, ModelEntity } from '../../catalog/model.entity.js';
import { modelsIn } from '../../catalog/models-in.js';
import { deleteModel, findModel, identityOf, insertModel, PUBLIC_PLACE, updateModel } from '../model-rows.js';
import { type ModelContent, ModelValidator } from '../model-validator.js';
import type { SavedModel } from '../model.dto.js';
import type { PublicModelListQuery, PublishModelDto, UpdatePublicModelDto } from './public-model.dto.js';

@Injectable()
export class PublicModelsService {
  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogService,
    private readonly validator: ModelValidator,
  ) {}

  async list(query: PublicModelListQuery): Promise<Page<ModelEntity>> {
    const search: string = query.search?.toLowerCase() ?? '';
    const label = (model: Model): string => displayNameOf(model).toLowerCase();
    const all: ModelEntity[] = await modelsIn(this.database.read, [PUBLIC_NAMESPACE_ID]);
    const found: ModelEntity[] = all
      .filter(
        (model) =>
          this.catalog.isSwitchedOn(model) && (model.nameKey.includes(search) || label(model).includes(search)),
      )
      .toSorted((a, b) => byCodePoint(label(a), label(b)) || a.id - b.id);
    return pageOf(found, query);
  }

  publish(admin: User, request: PublishModelDto, options: SaveOptions): Promise<SavedModel> {
    return this.change(async (transaction) => {
      const content: ModelContent = this.accept(request.json);
      await refuseTakenName(transaction, request.name);
      return insertModel(transaction, admin, PUBLIC_PLACE, request.name, {
        ...content,
        document: withFlags(content.document, request),
      });
    }, options);
  }

  update(admin: User, id: number, request: UpdatePublicModelDto, options: SaveOptions): Promise<SavedModel> {
    return this.change(async (transaction) => {
      const before: ModelEntity = await existing(transaction, id);
      const { document, secrets, endpoint } = request.json === undefined ? before : this.accept(request.json, before);
      const { name = before.name } = request;
      await refuseTakenName(transaction, name, id);
      return updateModel(transaction, admin, before, {
        ...identityOf(PUBLIC_PLACE, name),
        document: withFlags(document, request, before),
        secrets,
        endpoint,
        isActive: request.is_active,
      });
    }, options);
  }

  delete(admin: User, id: number, options: SaveOptions): Promise<void> {
    return this.change(async (transaction) => {
      await deleteModel(transaction, admin, await existing(transaction, id));
    }, options);
  }

  private accept(json: unknown, before?: ModelEntity): ModelContent {
    return within(['json'], () => this.validator.accept(json, { isPublic: true, before }));
  }

  private change<Result>(work: (transaction: Transaction) => Promise<Result>, options?: SaveOptions): Promise<Result> {
    return this.database[options?.dryRun ? 'rehearse' : 'write'](async (transaction) => {
      await lockNamespace(transaction, PUBLIC_NAMESPACE_ID);
      return work(transaction);
    });
  }
}

/** A document that says nothing of visibility keeps the old one, so that an edit never shows a hidden model. */
function withFlags(document: ModelDocument, request: UpdatePublicModelDto, before?: Model): ModelDocument {
  const isVisible: unknown = request.is_visible ?? document.spec.isVisible ?? before?.document.spec.isVisible ?? true;
  return {
    ...document,
    spec: { ...document.spec, isVisible, isAdvanced: request.is_advanced ?? document.spec.isAdvanced },
  };
}

async function existing(transaction: Transaction, id: number): Promise<ModelEntity> {
  const model: ModelEntity | null = await transaction.findOneBy(ModelEntity, { id, namespaceId: PUBLIC_NAMESPACE_ID });
  if (model === null) throw notFound('Public model not found');
  return model;
}

async function refuseTakenName(transaction: Transaction, name: string, ownId?: number): Promise<void> {
  const holder: ModelEntity | null = await findModel(transaction, PUBLIC_NAMESPACE_ID, name);
  if (holder !== null && holder.id !== ownId) throw badRequest(`Public model '${name}' already exists`, 'name_taken');
}
