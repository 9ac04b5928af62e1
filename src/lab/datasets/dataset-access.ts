import { Injectable } from '@nestjs/common';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { Action } from '../../identity/teams/roles.js';
import type { Transaction } from '../../platform/database/database.js';
import { type ApiError, notFound } from '../../platform/errors/api-error.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourceEntity } from '../../resources/resource.entity.js';
import { type Found, ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Decision, DECISIONS } from '../../workbench/library/decision.js';
import { type Dataset, DATASETS } from './dataset.js';

export interface OpenDataset extends Member {
  readonly dataset: Dataset;
  readonly decision: Decision;
}

/** A dataset, its rows and its experiments are open only to those who can see its decision. */
@Injectable()
export class DatasetAccess {
  constructor(
    private readonly namespaces: NamespacesService,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
  ) {}

  list(scope: Scope): Promise<Found<Dataset>[]> {
    return this.resources.list({ ...DATASETS, visibleAmong: this.visibleAmong.bind(this) }, scope);
  }

  async visibleAmong(datasets: readonly Dataset[], member: Member): Promise<Dataset[]> {
    const visible: Dataset[] = [];
    for (const dataset of datasets) if (await this.openFor(member, dataset)) visible.push(dataset);
    return visible;
  }

  /** One that is hidden reads as one that does not exist. */
  async open(scope: Scope, name: string, action: Action = 'read'): Promise<OpenDataset> {
    const { resource, user, namespace } = await this.resources.get(DATASETS, scope, name, action);
    const opened: OpenDataset | undefined = await this.openFor({ user, namespace }, resource);
    if (opened === undefined) throw noSuchDataset();
    return opened;
  }

  async openFor(member: Member, dataset: Dataset): Promise<OpenDataset | undefined> {
    const decision: Decision | undefined = await this.store.findById(DECISIONS, dataset.state.decisionId);
    return decision && DECISIONS.isVisibleTo!(decision, member) ? { ...member, dataset, decision } : undefined;
  }

  /** Holds the namespace's lock, so the dataset cannot be deleted meanwhile. */
  change<Result>(
    { user, namespace, dataset }: OpenDataset,
    work: (transaction: Transaction) => Promise<Result>,
  ): Promise<Result> {
    return this.namespaces.change(user, namespace.name, 'update', async (transaction) => {
      if (!(await transaction.existsBy(ResourceEntity, { id: dataset.id, kind: DATASETS.name }))) throw noSuchDataset();
      return work(transaction);
    });
  }
}

function noSuchDataset(): ApiError {
  return notFound('Dataset not found');
}
