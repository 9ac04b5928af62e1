import { Injectable } from '@nestjs/common';
import type { ModelPointer } from '../../gateway/apps/app.js';
import { likelyCost, type Price, priceOf } from '../../gateway/billing/price.js';
import { sizeOf } from '../../gateway/decisions/execution.service.js';
import type { Question } from '../../gateway/decisions/question.js';
import { type ApiError, conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Scope } from '../../resources/resources.service.js';
import { questionOf, type RunnableDecision } from '../../workbench/library/decision.js';
import { ModelChoice } from '../../workbench/library/model-choice.js';
import type { DecisionVersionEntity } from '../../workbench/library/versions/decision-version.entity.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { BulkChanges } from '../bulk/bulk-changes.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { labelsOf } from '../datasets/label-kind.js';
import { RowStore } from '../datasets/row-store.js';
import { type RowLabel, UNLABELLED } from '../datasets/row.js';
import { quoted } from '../files/table.js';
import { inPages } from '../pages.js';
import { dollarsOrNull } from '../properties.js';
import { RunnableDecisions } from '../runnable-decisions.js';
import { AnswerStore, type RowClassifier } from './answer-store.js';
import { ExperimentWorker } from './experiment-worker.js';
import { type EstimateDto, type ExperimentDto, MAX_MODELS, type StartExperimentsDto } from './experiment.dto.js';
import { ExperimentEntity } from './experiment.entity.js';
import { ExperimentsService } from './experiments.service.js';
import { beginExperiment } from './new-experiment.js';
import { ResultStore } from './result-store.js';

/** Says what experiments would cost, and starts them. */
@Injectable()
export class LaunchService {
  constructor(
    private readonly versions: VersionsService,
    private readonly models: ModelChoice,
    private readonly runnables: RunnableDecisions,
    private readonly access: DatasetAccess,
    private readonly rows: RowStore,
    private readonly answers: AnswerStore,
    private readonly results: ResultStore,
    private readonly worker: ExperimentWorker,
    private readonly experiments: ExperimentsService,
    private readonly bulk: BulkChanges,
  ) {}

  async estimate(scope: Scope, request: StartExperimentsDto): Promise<EstimateDto[]> {
    const { runnables, rowIds } = await this.prepare(await this.access.open(scope, request.dataset, 'update'), request);
    const estimates: EstimateDto[] = [];
    for (const runnable of runnables) estimates.push(await this.estimateOne(runnable, rowIds, request.fresh));
    return estimates;
  }

  /** Starts all of them, or none. */
  async start(scope: Scope, request: StartExperimentsDto): Promise<ExperimentDto[]> {
    const opened: OpenDataset = await this.access.open(scope, request.dataset, 'update');
    const { runnables, rowIds } = await this.prepare(opened, request);
    const made: Map<number, RunnableDecision> = new Map();
    await this.bulk.write(opened, async (write) => {
      for (const runnable of runnables) {
        const { namespaceId, type, namespace, name } = runnable.model;
        const id: number = await beginExperiment(write, opened, {
          version: runnable.version!,
          model: { namespaceId, type, namespace, name },
          modelName: name,
          isFresh: request.fresh,
        });
        for (const page of inPages(rowIds))
          await write.batch((transaction) => this.results.insertPending(transaction, id, page));
        made.set(id, runnable);
      }
      await write.finish(async (transaction) => {
        for (const [id, { decision, model }] of made) {
          await transaction.update(ExperimentEntity, id, { state: 'queued' });
          await this.worker.enqueue(transaction, { id, namespaceId: opened.namespace.id }, decision.id, model.id);
        }
      });
    });
    const started: ExperimentDto[] = [];
    for (const id of made.keys()) started.push(await this.experiments.get(scope, id));
    return started;
  }

  private async prepare(
    opened: OpenDataset,
    request: StartExperimentsDto,
  ): Promise<{ runnables: RunnableDecision[]; rowIds: number[] }> {
    const { decision, user } = opened;
    const saved: DecisionVersionEntity = await this.versions.require(
      decision,
      request.version ?? decision.state.version,
    );
    const rowIds: number[] = await this.rowsToAsk(opened, saved, request.unlabelled);
    const models: ModelPointer[] =
      request.models === undefined ? [saved.model] : await this.modelsIn(opened, request.models);
    const { question, version } = saved;
    const runnables: RunnableDecision[] = await Promise.all(
      models.map((model) => this.runnables.require(decision, { question, model, version, runnerId: user.id })),
    );
    return { runnables, rowIds };
  }

  private async modelsIn(opened: OpenDataset, references: unknown): Promise<ModelPointer[]> {
    if (!Array.isArray(references) || references.length < 1 || references.length > MAX_MODELS) {
      throw InvalidInput.at(['models'], `must be a list of 1 to ${MAX_MODELS} models`);
    }
    return Promise.all(references.map((reference, index) => this.models.chooseAt(opened, reference, index)));
  }

  /** Their labels were checked on import, but perhaps against another version. */
  private async rowsToAsk(
    { dataset }: OpenDataset,
    saved: DecisionVersionEntity,
    unlabelled: boolean,
  ): Promise<number[]> {
    const known: Set<string> = new Set([UNLABELLED, ...labelsOf(dataset.spec.labels, questionOf(saved)).values]);
    const ids: number[] = [];
    let isEmpty: boolean = true;
    for await (const page of this.rows.labels(dataset.id)) {
      const stray: RowLabel | undefined = page.find(({ label }) => !known.has(label));
      if (stray !== undefined) throw await this.strayLabel(stray, saved.version);
      ids.push(...page.filter(({ label }) => unlabelled || label !== UNLABELLED).map(({ id }) => id));
      isEmpty = false;
    }
    if (ids.length === 0)
      throw conflict(`Dataset '${dataset.name}' has no ${isEmpty ? 'rows' : 'labelled rows'}`, 'no_labelled_rows');
    return ids;
  }

  private async strayLabel({ id, label }: RowLabel, version: number): Promise<ApiError> {
    const { fileRow, evaluationId } = (await this.rows.byId([id])).get(id) ?? {};
    const origin: string = evaluationId ? `evaluation ${evaluationId}` : `row ${fileRow} of its file`;
    return conflict(
      `The label ${quoted(label)} (${origin}, id ${id}) is not an answer of version ${version}`,
      'label_not_an_answer',
    );
  }

  private async estimateOne(
    runnable: RunnableDecision,
    rowIds: readonly number[],
    isFresh: boolean,
  ): Promise<EstimateDto> {
    const classify: RowClassifier = this.answers.classifierFor(runnable, { id: 0, isFresh });
    const { decision, question, model, ownKey } = runnable;
    // What a team's own key costs, only its provider knows.
    const price: Price | undefined = ownKey === undefined ? priceOf(model) : undefined;
    const questions: Map<string, Question> = new Map([[decision.name, question]]);
    const { bytes: questionBytes } = sizeOf({ state: JsonText.of(''), questions });
    const digests: Set<string> = new Set();
    let nanos: number = 0;
    for (const ids of inPages(rowIds)) {
      for await (const page of this.rows.pagesWithIds(ids)) {
        for (const { digest, state } of (await classify(page)).requests) {
          if (digests.has(digest)) continue;
          digests.add(digest);
          if (price !== undefined)
            nanos += likelyCost(price, { bytes: questionBytes + Buffer.byteLength(state.text), questions: 1 });
        }
      }
    }
    const isKnown: boolean = price !== undefined || digests.size === 0;
    return { model: model.name, rows: rowIds.length, calls: digests.size, cost: dollarsOrNull(isKnown ? nanos : null) };
  }
}
