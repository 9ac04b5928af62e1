import { Injectable } from '@nestjs/common';
import { In, type SelectQueryBuilder } from 'typeorm';
import { Database } from '../../../platform/database/database.js';
import { notFound } from '../../../platform/errors/api-error.js';
import { type CursorPage, cursorPageOf } from '../../../platform/validation/cursor.js';
import type { Member } from '../../../resources/resource-kind.js';
import { ResourceStore } from '../../../resources/resource-store.js';
import { ResourcesService, type Scope } from '../../../resources/resources.service.js';
import { type Decision, DECISIONS } from '../../library/decision.js';
import type { EvaluationListQuery } from './evaluation.dto.js';
import { type Evaluation, EvaluationEntity, EvaluationStepEntity } from './evaluation.entity.js';
import { SentStates } from './sent-states.js';

/** A binding that got no answer falls back, so its outcome alone does not say so. */
const HAD_NO_ANSWER: string =
  "e.outcome IN ('unavailable', 'fallback') AND (e.outcome = 'unavailable' OR e.reason = 'unavailable')";

/** Reads evaluations. One that asked a decision which the member may not see is hidden from them too. */
@Injectable()
export class HistoryService {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly store: ResourceStore,
    private readonly states: SentStates,
  ) {}

  async list(scope: Scope, page: EvaluationListQuery): Promise<CursorPage<Evaluation>> {
    const { binding, decision, outcome, source, event: eventId, cursor, limit } = page;
    const member: Member = await this.resources.member(scope, 'read');
    const query: SelectQueryBuilder<EvaluationEntity> = await this.visibleTo(member);
    for (const [column, value] of Object.entries({ binding, source, eventId })) {
      if (value !== undefined) query.andWhere({ [column]: value });
    }
    if (outcome === 'unavailable') query.andWhere(HAD_NO_ANSWER);
    else if (outcome !== undefined) query.andWhere({ outcome });
    // Ordered by the steps' own index, so that a rarely used decision is found without reading the rest.
    const id: string = decision === undefined ? 'e.id' : 's.evaluationId';
    if (decision !== undefined) {
      // A decision does not inherit the records of a deleted one whose name it has taken.
      const decisionId: number | undefined = (await this.store.find(DECISIONS, member.namespace.id, decision))?.id;
      const isOfDecision: string = decisionId === undefined ? 's.decision = :decision' : 's.decisionId = :decisionId';
      const isFirstUse: string = `NOT EXISTS (SELECT 1 FROM evaluation_steps earlier
        WHERE earlier.evaluation_id = s.evaluation_id AND earlier.position < s.position AND earlier.decision = s.decision)`;
      const matches: string = `s.evaluationId = e.id AND s.namespaceId = :namespaceId AND ${isOfDecision} AND ${isFirstUse}`;
      query.innerJoin(EvaluationStepEntity, 's', matches, { namespaceId: member.namespace.id, decision, decisionId });
    }
    query.andWhere(`${id} < :cursor`, { cursor });

    const found: EvaluationEntity[] = await query
      .orderBy(id, 'DESC')
      .limit(limit + 1)
      .getMany();
    const { items, nextCursor } = cursorPageOf(found, page);
    return { items: await this.withReleases(await this.withSteps(items)), nextCursor };
  }

  /** With its input. */
  async get(scope: Scope, id: number): Promise<Evaluation> {
    const query: SelectQueryBuilder<EvaluationEntity> = await this.visibleTo(
      await this.resources.member(scope, 'read'),
    );
    const found: Evaluation | undefined = await this.inFull(query, id);
    if (found === undefined) throw notFound('Evaluation not found');
    return found;
  }

  /** With its input, for the server's own use. It checks no role. */
  find(id: number): Promise<Evaluation | undefined> {
    return this.inFull(this.database.read.createQueryBuilder(EvaluationEntity, 'e'), id);
  }

  /** A query, as `e`, over the evaluations that the member may read. */
  async visibleTo(member: Member): Promise<SelectQueryBuilder<EvaluationEntity>> {
    const { id: namespaceId, role } = member.namespace;
    const query: SelectQueryBuilder<EvaluationEntity> = this.database.read
      .createQueryBuilder(EvaluationEntity, 'e')
      .where({ namespaceId });
    if (role === 'Owner') return query;

    const decisions: Decision[] = await this.store.all(DECISIONS, namespaceId);
    // No decision has the id 0, and a list in SQL cannot be empty.
    const ids = (visible: boolean): number[] => [
      0,
      ...decisions.filter((each) => DECISIONS.isVisibleTo!(each, member) === visible).map(({ id }) => id),
    ];
    return query.andWhere(
      `NOT EXISTS (SELECT 1 FROM evaluation_steps asked WHERE asked.evaluation_id = e.id
        AND (asked.decision_id IN (:...hidden) OR (asked.was_restricted AND asked.decision_id NOT IN (:...visible))))`,
      { hidden: ids(false), visible: ids(true) },
    );
  }

  async withSteps(evaluations: readonly EvaluationEntity[]): Promise<Evaluation[]> {
    const byId: Map<number, EvaluationStepEntity[]> = new Map(evaluations.map(({ id }) => [id, []]));
    const steps: EvaluationStepEntity[] = await this.database.read.find(EvaluationStepEntity, {
      where: { evaluationId: In([...byId.keys()]) },
      order: { evaluationId: 'ASC', position: 'ASC' },
    });
    for (const step of steps) byId.get(step.evaluationId)!.push(step);
    return evaluations.map((evaluation) => Object.assign(evaluation, { steps: byId.get(evaluation.id)! }));
  }

  /** Those of the evaluations that the member may read. Each `input` has its current message, but no history. */
  async withMessages(member: Member, ids: readonly number[]): Promise<EvaluationEntity[]> {
    const query: SelectQueryBuilder<EvaluationEntity> = await this.visibleTo(member);
    const found: EvaluationEntity[] = await query
      .addSelect(['e.input', 'e.historyIds'])
      .andWhere({ id: In(ids) })
      .getMany();
    const inputs: (string | null)[] = await this.states.readWithoutHistory(found);
    return found.map((evaluation, index) => Object.assign(evaluation, { input: inputs[index] }));
  }

  private async inFull(query: SelectQueryBuilder<EvaluationEntity>, id: number): Promise<Evaluation | undefined> {
    const found: EvaluationEntity | null = await query.addSelect(['e.input', 'e.historyIds']).andWhere({ id }).getOne();
    if (found === null) return undefined;
    found.input = await this.states.read(found);
    return (await this.withReleases(await this.withSteps([found])))[0];
  }

  /** A release has a record of its own, and the record that it overruled must not go on saying that nobody got it. */
  private async withReleases(evaluations: Evaluation[]): Promise<Evaluation[]> {
    const eventIds: number[] = evaluations.flatMap(({ eventId }) => eventId ?? []);
    if (eventIds.length === 0) return evaluations;
    const releases: EvaluationEntity[] = await this.database.read.findBy(EvaluationEntity, {
      eventId: In(eventIds),
      reason: 'released',
    });
    return evaluations.map((evaluation) => {
      const { eventId, binding, reason } = evaluation;
      const releasedTo: string[] = releases
        .filter((release) => release.eventId === eventId && (binding === null || release.binding === binding))
        .flatMap(({ detail }) => detail.verdict!.agents);
      return reason === 'released' || releasedTo.length === 0 ? evaluation : Object.assign(evaluation, { releasedTo });
    });
  }
}
