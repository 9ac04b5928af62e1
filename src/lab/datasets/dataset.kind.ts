import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { parseDto } from '../../platform/validation/parse-dto.js';
import type { Accepted, Presented, ResourceKind, Saving } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { DECISIONS } from '../../workbench/library/decision.js';
import { DatasetSpecDto } from './dataset.dto.js';
import { type Dataset, DatasetRowEntity, DATASETS } from './dataset.js';

@Injectable()
export class DatasetKind implements ResourceKind<Dataset> {
  readonly name: string = DATASETS.name;

  constructor(
    private readonly database: Database,
    private readonly store: ResourceStore,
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

  async present({ id: datasetId }: Dataset): Promise<Presented> {
    return { status: { rows: await this.database.read.countBy(DatasetRowEntity, { datasetId }) } };
  }
}
