import { Injectable } from '@nestjs/common';
import { Not, type SelectQueryBuilder } from 'typeorm';
import type { Member } from '../../resources/resource-kind.js';
import { type EvaluationEntity, EvaluationStepEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import type { RowOrigin } from '../statistics/evidence.js';
import type { OpenDataset } from './dataset-access.js';
import { DatasetRowEntity } from './dataset.js';

/** How many of a decision's latest evaluations a queue is made from. */
const SEARCHED: number = 2000;

type EvaluationQuery = SelectQueryBuilder<EvaluationEntity>;

export interface PastMessage {
  readonly createdAt: Date;
  /** The state that the model was sent, as JSON text, but without its history. */
  readonly input: string;
}

/** The evaluations that can become a dataset's rows, as far as the member may read them. */
@Injectable()
export class PastEvaluations {
  constructor(private readonly history: HistoryService) {}

  /** What the decision answered in those that are no row yet, by their ids, the newest first. */
  async unlabelled(opened: OpenDataset): Promise<Map<number, EvaluationStepEntity['result']>> {
    const found: { id: number; result: string }[] = await latestOf(await this.asking(opened), opened, [
      'chosen',
      'random',
    ])
      .addSelect('s.result', 'result')
      .getRawMany();
    // One decision may serve two steps of a chain.
    return new Map(found.map(({ id, result }) => [id, JSON.parse(result) as EvaluationStepEntity['result']]));
  }

  /** The ids of those that have not been drawn. To leave out the ones that were chosen would skew the rest. */
  async undrawn(opened: OpenDataset): Promise<number[]> {
    const found: { id: number }[] = await latestOf(await this.traffic(opened), opened, ['random']).getRawMany();
    return [...new Set(found.map(({ id }) => id))];
  }

  async isTraffic(opened: OpenDataset, id: number): Promise<boolean> {
    return (await this.traffic(opened)).andWhere({ id }).getExists();
  }

  /** Those that kept their text, by their ids. */
  async messagesOf(member: Member, ids: readonly number[]): Promise<Map<number, PastMessage>> {
    const found: EvaluationEntity[] = await this.history.withMessages(member, ids);
    return new Map(found.flatMap(({ id, createdAt, input }) => (input ? [[id, { createdAt, input }]] : [])));
  }

  /** A sample that somebody typed in to try the decision is not its traffic. */
  private async traffic(opened: OpenDataset): Promise<EvaluationQuery> {
    return (await this.asking(opened)).andWhere({ source: Not('preview') });
  }

  private async asking(opened: OpenDataset): Promise<EvaluationQuery> {
    const { id: decisionId, name: decision, namespaceId } = opened.decision;
    // The name finds the steps by their index, and the id leaves out those of an earlier decision of that name.
    const asks: string =
      's.evaluationId = e.id AND s.namespaceId = :namespaceId AND s.decision = :decision AND s.decisionId = :decisionId';
    return (await this.history.visibleTo(opened))
      .innerJoin(EvaluationStepEntity, 's', asks, { namespaceId, decision, decisionId })
      .andWhere('e.input IS NOT NULL');
  }
}

/** Without those that are rows of these origins. */
function latestOf(
  evaluations: EvaluationQuery,
  { dataset }: OpenDataset,
  origins: readonly RowOrigin[],
): EvaluationQuery {
  const rows: string = evaluations
    .subQuery()
    .select('1')
    .from(DatasetRowEntity, 'r')
    .where('r.datasetId = :datasetId AND r.evaluationId = e.id AND r.origin IN (:...origins)')
    .getQuery();
  return evaluations
    .andWhere(`NOT EXISTS ${rows}`, { datasetId: dataset.id, origins })
    .select('e.id', 'id')
    .orderBy('s.evaluationId', 'DESC')
    .limit(SEARCHED);
}
