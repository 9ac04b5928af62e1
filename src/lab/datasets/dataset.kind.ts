import { Injectable } from '@nestjs/common';
import { PUBLIC_NAMESPACE_ID } from '../../identity/teams/namespace.entity.js';
import type { Transaction } from '../../platform/database/database.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Accepted, Member, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourceEntity, ResourceReferenceEntity } from '../../resources/resource.entity.js';
import { DECISIONS } from '../../workbench/library/decision.js';
import { BulkChanges } from '../bulk/bulk-changes.js';
import { letOthersRun } from '../pages.js';
import { DatasetAccess } from './dataset-access.js';
import { DatasetSpecDto } from './dataset.dto.js';
import { type Dataset, DATASETS } from './dataset.js';
import { RowStore } from './row-store.js';

const DELETED_KIND: string = 'DeletedDataset';

@Injectable()
export class DatasetKind implements ResourceKind<Dataset> {
  readonly name: string = DATASETS.name;

  constructor(
    private readonly store: ResourceStore,
    private readonly access: DatasetAccess,
    private readonly rows: RowStore,
    private readonly bulk: BulkChanges,
  ) {}

  async accept(saving: Saving<Dataset>): Promise<Accepted<Dataset>> {
    const spec: DatasetSpecDto = parseDto(DatasetSpecDto, saving.spec.value);
    const before: DatasetSpecDto = saving.before?.spec ?? spec;
    const fixed: string = 'cannot be changed, since the labels depend on it. Make another dataset';
    if (spec.decision !== before.decision) throw InvalidInput.at(['decision'], fixed);
    if ((spec.labels === 'yes_no') !== (before.labels === 'yes_no')) throw InvalidInput.at(['labels'], fixed);

    const { id: decisionId } = await this.store.referenced(DECISIONS, saving, spec.decision, ['decision']);
    return { spec, state: { decisionId }, references: [decisionId] };
  }

  async present(dataset: Dataset): Promise<Presented> {
    return { status: await this.rows.counts(dataset.id) };
  }

  /** One after another, since counting a large dataset takes tens of milliseconds. */
  async presentAll(datasets: readonly Dataset[]): Promise<Presented[]> {
    const presented: Presented[] = [];
    for (const dataset of datasets) {
      await letOthersRun();
      presented.push(await this.present(dataset));
    }
    return presented;
  }

  visibleAmong(datasets: readonly Dataset[], member: Member): Promise<Dataset[]> {
    return this.access.visibleAmong(datasets, member);
  }

  /** It leaves its namespace at once, which frees its name and its decision. Its rows are removed afterwards. */
  async remove(transaction: Transaction, { id }: Dataset): Promise<void> {
    await transaction.update(ResourceEntity, id, {
      namespaceId: PUBLIC_NAMESPACE_ID,
      kind: DELETED_KIND,
      name: String(id),
    });
    await transaction.delete(ResourceReferenceEntity, { fromId: id });
    await this.bulk.discard(transaction, 'dataset', id);
  }
}
