import { Injectable } from '@nestjs/common';
import { In, MoreThan } from 'typeorm';
import { NamespacesService } from '../../identity/teams/namespaces.service.js';
import type { Action } from '../../identity/teams/roles.js';
import { Database } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import { notFound } from '../../platform/errors/api-error.js';
import type { JsonText } from '../../platform/json/json-text.js';
import { JobEntity } from '../../platform/queue/job.entity.js';
import { type CursorPage, cursorPageOf, type CursorQuery } from '../../platform/validation/cursor.js';
import type { Member } from '../../resources/resource-kind.js';
import { ResourceStore } from '../../resources/resource-store.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { type Binding, BINDINGS } from '../../workbench/bindings/binding.js';
import type { EvaluationEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { type Decision, DECISIONS } from '../../workbench/library/decision.js';
import { PAGE_ROWS, pagesOf } from '../pages.js';
import { dollarsOrNull } from '../properties.js';
import { sum } from '../statistics/sums.js';
import { changesIn } from './effects.js';
import type { AdoptShadowDto, ShadowDifferenceDto, ShadowDto } from './live.dto.js';
import { ShadowAdoption } from './shadow-adoption.js';
import { ShadowCandidates } from './shadow-candidates.js';
import { SHADOW_QUEUE } from './shadow-worker.js';
import { type ShadowCandidate, ShadowEntity, ShadowResultEntity } from './shadow.entity.js';

interface OpenShadow {
  readonly shadow: ShadowEntity;
  readonly binding: Binding;
  readonly member: Member;
}

/** A binding has at most one shadow. */
@Injectable()
export class ShadowsService {
  constructor(
    private readonly database: Database,
    private readonly namespaces: NamespacesService,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly history: HistoryService,
    private readonly candidates: ShadowCandidates,
    private readonly adoption: ShadowAdoption,
  ) {}

  /** It takes the place of any earlier shadow, and of that one's results. */
  async start(scope: Scope, name: string, body: JsonText): Promise<ShadowDto> {
    const started: OpenShadow = await this.namespaces.change(
      scope.user,
      scope.namespace,
      'update',
      async (transaction) => {
        const { resource: binding, ...member } = await this.resources.get(BINDINGS, scope, name, 'update');
        const candidate: ShadowCandidate = await this.candidates.accept(member, binding, body);
        await transaction.delete(ShadowEntity, { bindingId: binding.id });
        const shadow: ShadowEntity = await insertRow(transaction, ShadowEntity, {
          bindingId: binding.id,
          namespaceId: binding.namespaceId,
          binding: binding.name,
          remaining: candidate.given.events,
          startedBy: scope.user.userName,
          createdAt: new Date(),
          candidate,
        });
        return { shadow, binding, member };
      },
    );
    return this.view(started);
  }

  async get(scope: Scope, name: string): Promise<ShadowDto> {
    return this.view(await this.open(scope, name, 'read'));
  }

  async differences(scope: Scope, name: string, query: CursorQuery): Promise<CursorPage<ShadowDifferenceDto>> {
    const { shadow, member } = await this.open(scope, name, 'read');
    const found: ShadowResultEntity[] = await this.database.read.find(ShadowResultEntity, {
      where: { shadowId: shadow.id, status: 'different', evaluationId: query.older },
      order: { evaluationId: 'DESC' },
      take: query.limit + 1,
    });
    const { items: page, nextCursor } = cursorPageOf(
      found.map(({ evaluationId: id, detail }) => ({ id, detail })),
      query,
    );
    const evaluations: EvaluationEntity[] = await (
      await this.history.visibleTo(member)
    )
      .andWhere({ id: In(page.map(({ id }) => id)) })
      .getMany();
    const items: ShadowDifferenceDto[] = page.flatMap(({ id, detail: { live, candidate, answers } }) =>
      evaluations
        .filter((each) => each.id === id)
        .map(({ createdAt, title }) => ({ evaluationId: id, createdAt, title, live, candidate, answers })),
    );
    return { items, nextCursor };
  }

  adopt(scope: Scope, name: string, { revision }: AdoptShadowDto): Promise<void> {
    return this.database.atomically(() =>
      this.namespaces.change(scope.user, scope.namespace, 'update', async (transaction) => {
        const { shadow, binding } = await this.open(scope, name, 'update');
        await this.adoption.save(scope, shadow, binding, revision);
        await transaction.delete(ShadowEntity, shadow.id);
      }),
    );
  }

  async delete(scope: Scope, name: string): Promise<void> {
    const { shadow } = await this.open(scope, name, 'update');
    await this.database.write((transaction) => transaction.delete(ShadowEntity, shadow.id));
  }

  private async open(scope: Scope, name: string, action: Action): Promise<OpenShadow> {
    const { resource: binding, ...member } = await this.resources.get(BINDINGS, scope, name, action);
    const shadow: ShadowEntity | null = await this.database.read.findOneBy(ShadowEntity, { bindingId: binding.id });
    const decisions: (Decision | undefined)[] = await Promise.all(
      (shadow?.candidate.references ?? []).map((id) => this.store.findById(DECISIONS, id)),
    );
    if (shadow === null || decisions.some((decision) => decision && !DECISIONS.isVisibleTo!(decision, member))) {
      throw notFound(`Binding '${name}' has no shadow`);
    }
    return { shadow, binding, member };
  }

  private async view({ shadow, binding }: OpenShadow): Promise<ShadowDto> {
    const { id, candidate, startedBy, createdAt } = shadow;
    const waiting: number = await this.database.read.countBy(JobEntity, { queue: SHADOW_QUEUE, groupId: id });
    const results: ShadowResultEntity[] = await this.resultsOf(id);
    // A result may have come in since the shadow was read.
    const remaining: number = Math.min(shadow.remaining, candidate.given.events - results.length);
    const answered: ShadowResultEntity[] = results.filter(({ status }) => status !== 'unanswered');
    const isKnown: boolean = (answered.length > 0 ? answered : results).every(({ costNanos }) => costNanos !== null);
    return {
      binding: binding.name,
      candidate: candidate.given,
      ...(await this.adoption.changesOf(shadow, binding)),
      remaining,
      pending: Math.min(waiting, remaining),
      ...changesIn(results.map(({ status, detail }) => ({ status, ...detail }))),
      message: results.findLast(({ detail }) => detail.message)?.detail.message ?? null,
      cost: dollarsOrNull(isKnown ? sum(results, ({ costNanos }) => costNanos ?? 0) : null),
      startedBy,
      createdAt,
    };
  }

  /** The oldest first. */
  private async resultsOf(shadowId: number): Promise<ShadowResultEntity[]> {
    const read = async (afterId: number): Promise<(ShadowResultEntity & { id: number })[]> => {
      const page: ShadowResultEntity[] = await this.database.read.find(ShadowResultEntity, {
        where: { shadowId, evaluationId: MoreThan(afterId) },
        order: { evaluationId: 'ASC' },
        take: PAGE_ROWS,
      });
      return page.map((result) => Object.assign(result, { id: result.evaluationId }));
    };
    const results: ShadowResultEntity[] = [];
    for await (const page of pagesOf(read)) results.push(...page);
    return results;
  }
}
