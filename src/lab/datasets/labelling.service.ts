import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Database } from '../../platform/database/database.js';
import { insertRow, updateRow } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Scope } from '../../resources/resources.service.js';
import { EvaluationEntity, EvaluationStepEntity } from '../../workbench/evaluations/history/evaluation.entity.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { questionOf } from '../../workbench/library/decision.js';
import { MAX_TEXT_LENGTH, tidied } from '../files/labelled.js';
import { certaintyOf, isPrediction } from '../statistics/prediction.js';
import { DatasetAccess, type OpenDataset } from './dataset-access.js';
import type { UnlabelledDto, UnlabelledListDto } from './dataset.dto.js';
import { DatasetRowEntity, labelsOf } from './dataset.js';
import { textOf } from './examples.js';
import { labelFor, requireRoom } from './rows.service.js';

/** How many of the latest unlabelled evaluations are searched for the least certain. */
const SEARCHED: number = 2000;

type Candidate = Omit<UnlabelledDto, 'text' | 'createdAt'>;

/** Turns past evaluations into a dataset's rows. */
@Injectable()
export class LabellingService {
  constructor(
    private readonly database: Database,
    private readonly history: HistoryService,
    private readonly access: DatasetAccess,
  ) {}

  async unlabelled(scope: Scope, name: string, limit: number): Promise<UnlabelledListDto> {
    const opened: OpenDataset = await this.access.open(scope, name);
    const chosen: Candidate[] = (await this.candidates(opened))
      .sort((one, other) => one.certainty - other.certainty)
      .slice(0, limit);
    const evaluations: EvaluationEntity[] = await this.database.read.find(EvaluationEntity, {
      select: { id: true, createdAt: true, input: true },
      where: { id: In(chosen.map(({ evaluationId }) => evaluationId)) },
    });
    return {
      labels: labelsOf(opened.dataset, questionOf(opened.decision.state)).values,
      items: chosen.flatMap((candidate) => {
        const found: EvaluationEntity | undefined = evaluations.find(({ id }) => id === candidate.evaluationId);
        return found?.input ? { ...candidate, createdAt: found.createdAt, text: rowTextOf(found.input) } : [];
      }),
    };
  }

  /** Labelling an evaluation again corrects its row. */
  async label(scope: Scope, name: string, evaluationId: number, given: unknown): Promise<DatasetRowEntity> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    const label: string = labelFor(opened, given);
    const { input: state } = await this.history.get(scope, evaluationId);
    if (!state)
      throw conflict(`Evaluation ${evaluationId} has no text to label: no model was asked, or text is not kept`);

    const datasetId: number = opened.dataset.id;
    return this.access.change(opened, async (transaction) => {
      const row: DatasetRowEntity | null = await transaction.findOneBy(DatasetRowEntity, { datasetId, evaluationId });
      if (row !== null) return updateRow(transaction, DatasetRowEntity, row, { label });
      await requireRoom(transaction, datasetId, 1);
      return insertRow(transaction, DatasetRowEntity, {
        datasetId,
        fileRow: null,
        evaluationId,
        label,
        text: rowTextOf(state),
        state,
      });
    });
  }

  private async candidates({ dataset, decision, ...member }: OpenDataset): Promise<Candidate[]> {
    const asked: string = 's.evaluationId = e.id AND s.decisionId = :decisionId';
    const found: { id: number; result: string }[] = await (
      await this.history.visibleTo(member)
    )
      .innerJoin(EvaluationStepEntity, 's', asked, { decisionId: decision.id })
      .andWhere('e.input IS NOT NULL')
      .andWhere(
        'NOT EXISTS (SELECT 1 FROM dataset_rows r WHERE r.dataset_id = :datasetId AND r.evaluation_id = e.id)',
        {
          datasetId: dataset.id,
        },
      )
      .select('e.id', 'id')
      .addSelect('s.result', 'result')
      .orderBy('s.evaluationId', 'DESC')
      .limit(SEARCHED)
      .getRawMany();
    // One decision may serve two steps of a chain.
    return [...new Map(found.map(({ id, result }) => [id, result]))].flatMap(([evaluationId, result]) => {
      const answer: EvaluationStepEntity['result'] = JSON.parse(result) as EvaluationStepEntity['result'];
      return isPrediction(answer) ? { evaluationId, answer, certainty: certaintyOf(answer)! } : [];
    });
  }
}

function rowTextOf(state: string): string {
  return (
    tidied(textOf(JsonText.parse(state)).slice(0, MAX_TEXT_LENGTH)) || state.slice(0, MAX_TEXT_LENGTH).toWellFormed()
  );
}
