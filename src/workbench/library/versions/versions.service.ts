import { Injectable } from '@nestjs/common';
import { Database } from '../../../platform/database/database.js';
import { notFound } from '../../../platform/errors/api-error.js';
import { JsonText } from '../../../platform/json/json-text.js';
import type { Page, PageQuery } from '../../../platform/validation/paging.js';
import { type Found, refuseStale, ResourcesService, type Scope } from '../../../resources/resources.service.js';
import { type Decision, DECISIONS, specOf } from '../decision.js';
import { DecisionKind } from '../decision.kind.js';
import { changesBetween, referenceTo } from './changes.js';
import { DecisionVersionEntity } from './decision-version.entity.js';
import type { DiffDto, DiffQuery } from './version.dto.js';

@Injectable()
export class VersionsService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly decisions: DecisionKind,
  ) {}

  async list(scope: Scope, name: string, { offset, limit }: PageQuery): Promise<Page<DecisionVersionEntity>> {
    const { resource } = await this.resources.get(DECISIONS, scope, name);
    const [items, total] = await this.database.read.findAndCount(DecisionVersionEntity, {
      where: { decisionId: resource.id },
      order: { version: 'DESC' },
      skip: offset,
      take: limit,
    });
    return { total, items };
  }

  async get(scope: Scope, name: string, version: number): Promise<DecisionVersionEntity> {
    return this.require((await this.resources.get(DECISIONS, scope, name)).resource, version);
  }

  async diff(scope: Scope, name: string, query: DiffQuery): Promise<DiffDto> {
    const { resource } = await this.resources.get(DECISIONS, scope, name);
    const { to = resource.state.version, from = Math.max(to - 1, 1) } = query;
    return { from, to, changes: changesBetween(await this.require(resource, from), await this.require(resource, to)) };
  }

  /** Saves an old question and model as the next version, so that no version is ever changed. */
  restore(scope: Scope, name: string, version: number, resourceVersion?: string): Promise<Found<Decision>> {
    return this.resources.edit(this.decisions, scope, name, async (decision) => {
      refuseStale(decision, resourceVersion);
      const { question, model } = await this.require(decision, version);
      return JsonText.of({ ...specOf(decision), model: referenceTo(model), question: JsonText.parse(question) });
    });
  }

  async find(decisionId: number, version: number): Promise<DecisionVersionEntity | undefined> {
    return (await this.database.read.findOneBy(DecisionVersionEntity, { decisionId, version })) ?? undefined;
  }

  async require({ id, name, state }: Decision, version: number): Promise<DecisionVersionEntity> {
    const found: DecisionVersionEntity | undefined = await this.find(id, version);
    if (found === undefined)
      throw notFound(`Decision '${name}' has versions 1 to ${state.version}, and no version ${version}`);
    return found;
  }
}
