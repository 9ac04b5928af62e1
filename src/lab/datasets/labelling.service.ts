import { Injectable } from '@nestjs/common';
import { insertRow, updateRow } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import type { Scope } from '../../resources/resources.service.js';
import { HistoryService } from '../../workbench/evaluations/history/history.service.js';
import { questionOf } from '../../workbench/library/decision.js';
import { certaintyOf, isPrediction } from '../statistics/prediction.js';
import { DatasetAccess, type OpenDataset } from './dataset-access.js';
import { DatasetRowEntity } from './dataset.js';
import { labelsOf } from './label-kind.js';
import type { EvaluationLabelDto, QueuedDto, QueueQuery, RandomQueueDto, UnlabelledListDto } from './labelling.dto.js';
import { PastEvaluations, type PastMessage } from './past-evaluations.js';
import { rowTextOf } from './row-text.js';
import { fingerprintOf, hashOf } from './row.js';
import { labelFor, RowsService } from './rows.service.js';

/** Turns past evaluations into a dataset's rows. */
@Injectable()
export class LabellingService {
  constructor(
    private readonly access: DatasetAccess,
    private readonly evaluations: PastEvaluations,
    private readonly rows: RowsService,
    private readonly history: HistoryService,
  ) {}

  async leastCertain(scope: Scope, name: string, query: QueueQuery): Promise<UnlabelledListDto> {
    const opened: OpenDataset = await this.access.open(scope, name);
    const answered = [...(await this.evaluations.unlabelled(opened))].flatMap(([evaluationId, answer]) =>
      isPrediction(answer) ? { evaluationId, answer, certainty: certaintyOf(answer)! } : [],
    );
    return this.queueOf(
      opened,
      answered.sort((one, other) => one.certainty - other.certainty),
      query,
    );
  }

  /** The order is the same at each look, so that asking again draws no others. */
  async random(scope: Scope, name: string, query: QueueQuery): Promise<RandomQueueDto> {
    const opened: OpenDataset = await this.access.open(scope, name);
    const shuffled: { evaluationId: number }[] = (await this.evaluations.undrawn(opened))
      .map((evaluationId) => ({ evaluationId, place: hashOf(`${opened.dataset.id} ${evaluationId}`) }))
      .sort((one, other) => one.place - other.place)
      .map(({ evaluationId }) => ({ evaluationId }));
    return this.queueOf(opened, shuffled, query);
  }

  /** Labelling an evaluation again corrects its row. A row that was drawn at random keeps that origin. */
  async label(scope: Scope, name: string, evaluationId: number, given: EvaluationLabelDto): Promise<DatasetRowEntity> {
    const opened: OpenDataset = await this.access.open(scope, name, 'update');
    const label: string = labelFor(opened, given.label);
    const { origin } = given;
    const state: string = await this.stateOf(scope, evaluationId);
    if (origin === 'random' && !(await this.evaluations.isTraffic(opened, evaluationId))) {
      throw conflict(
        `Evaluation ${evaluationId} is not in the random queue: it is a preview, or asked another decision`,
      );
    }

    const datasetId: number = opened.dataset.id;
    const text: string = rowTextOf(state);
    return this.access.change(opened, async (transaction) => {
      const row: DatasetRowEntity | null = await transaction.findOneBy(DatasetRowEntity, { datasetId, evaluationId });
      if (row !== null)
        return updateRow(transaction, DatasetRowEntity, row, {
          label,
          origin: origin === 'random' ? origin : undefined,
        });
      await this.rows.requireRoom(transaction, datasetId, 1);
      return insertRow(transaction, DatasetRowEntity, {
        datasetId,
        importId: 0,
        fileRow: null,
        evaluationId,
        origin,
        label,
        isLabelled: true,
        text,
        state,
        fingerprint: fingerprintOf({ text, state }),
      });
    });
  }

  /** All that the model was sent. */
  private async stateOf(scope: Scope, evaluationId: number): Promise<string> {
    const { input } = await this.history.get(scope, evaluationId);
    if (input) return input;
    throw conflict(
      `Evaluation ${evaluationId} has no text to label: no model was asked, or text is not kept`,
      'no_text_to_label',
    );
  }

  private async queueOf<Item extends { evaluationId: number }>(
    opened: OpenDataset,
    ordered: readonly Item[],
    { offset, limit }: QueueQuery,
  ): Promise<{ labels: string[]; total: number; items: (Item & QueuedDto)[] }> {
    const page: Item[] = ordered.slice(offset, offset + limit);
    const messages: Map<number, PastMessage> = await this.evaluations.messagesOf(
      opened,
      page.map(({ evaluationId }) => evaluationId),
    );
    return {
      labels: labelsOf(opened.dataset.spec.labels, questionOf(opened.decision.state)).values,
      total: ordered.length,
      items: page.flatMap((item) => {
        const message: PastMessage | undefined = messages.get(item.evaluationId);
        return message ? { ...item, createdAt: message.createdAt, text: rowTextOf(message.input) } : [];
      }),
    };
  }
}
