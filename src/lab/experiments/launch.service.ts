import { Injectable } from '@nestjs/common';
import { In, Not } from 'typeorm';
import { likelyCost, type Price, priceOf } from '../../gateway/billing/price.js';
import { sizeOf } from '../../gateway/decisions/execution.service.js';
import type { Question } from '../../gateway/decisions/question.js';
import { Database } from '../../platform/database/database.js';
import { insertRow } from '../../platform/database/rows.js';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Scope } from '../../resources/resources.service.js';
import { type ModelPointer, questionOf, type RunnableDecision } from '../../workbench/library/decision.js';
import { ModelChoice } from '../../workbench/library/model-choice.js';
import type { DecisionVersionEntity } from '../../workbench/library/versions/decision-version.entity.js';
import { VersionsService } from '../../workbench/library/versions/versions.service.js';
import { DatasetAccess, type OpenDataset } from '../datasets/dataset-access.js';
import { DatasetRowEntity, labelsOf } from '../datasets/dataset.js';
import { RowsService } from '../datasets/rows.service.js';
import { quoted } from '../files/table.js';
import { dollarsOrNull } from '../properties.js';
import { Runnables } from '../runnables.js';
import { sum } from '../statistics/sums.js';
import { AnswerStore, type Planner } from './answer-store.js';
import { ExperimentWorker } from './experiment-worker.js';
import { type EstimateDto, type ExperimentDto, MAX_MODELS, type StartExperimentsDto } from './experiment.dto.js';
import { ExperimentEntity } from './experiment.entity.js';
import { ExperimentsService } from './experiments.service.js';
import { ResultStore } from './result-store.js';

/** Says what experiments would cost, and starts them. */
@Injectable()
export class LaunchService {
  constructor(
    private readonly database: Database,
    private readonly versions: VersionsService,
    private readonly models: ModelChoice,
    private readonly runnables: Runnables,
    private readonly access: DatasetAccess,
    private readonly rows: RowsService,
    private readonly answers: AnswerStore,
    private readonly results: ResultStore,
    private readonly worker: ExperimentWorker,
    private readonly experiments: ExperimentsService,
  ) {}

  async estimate(scope: Scope, request: StartExperimentsDto): Promise<EstimateDto[]> {
    const opened: OpenDataset = await this.access.open(scope, request.dataset, 'update');
    const estimates: EstimateDto[] = [];
    for (const runnable of await this.runnablesOf(opened, request)) {
      estimates.push(await this.estimateOne(opened, runnable, request.fresh));
    }
    return estimates;
  }

  async start(scope: Scope, request: StartExperimentsDto): Promise<ExperimentDto[]> {
    const opened: OpenDataset = await this.access.open(scope, request.dataset, 'update');
    const runnables: RunnableDecision[] = await this.runnablesOf(opened, request);
    const made: ExperimentEntity[] = await this.access.change(opened, async (transaction) => {
      const experiments: ExperimentEntity[] = [];
      for (const { version, model, decision } of runnables) {
        const { namespaceId, type, namespace, name } = model;
        const experiment: ExperimentEntity = await insertRow(transaction, ExperimentEntity, {
          ...newExperiment(opened, version!, name),
          model: { namespaceId, type, namespace, name },
          isFresh: request.fresh,
        });
        await this.results.enrol(transaction, experiment);
        await this.worker.enqueue(transaction, experiment, decision.id, model.id);
        experiments.push(experiment);
      }
      return experiments;
    });
    return Promise.all(made.map((experiment) => this.experiments.view(experiment, opened.dataset)));
  }

  private async runnablesOf(opened: OpenDataset, request: StartExperimentsDto): Promise<RunnableDecision[]> {
    const { decision, user } = opened;
    const saved: DecisionVersionEntity = await this.versions.require(
      decision,
      request.version ?? decision.state.version,
    );
    await this.requireUsableLabels(opened, saved);
    const models: ModelPointer[] =
      request.models === undefined ? [saved.model] : await this.modelsIn(opened, request.models);
    const { question, version } = saved;
    return Promise.all(
      models.map((model) => this.runnables.require(decision, { question, model, version, runnerId: user.id })),
    );
  }

  private async modelsIn(opened: OpenDataset, references: unknown): Promise<ModelPointer[]> {
    if (!Array.isArray(references) || references.length < 1 || references.length > MAX_MODELS) {
      throw InvalidInput.at(['models'], `must be a list of 1 to ${MAX_MODELS} models`);
    }
    const choose = (reference: unknown, index: number): Promise<ModelPointer> =>
      this.models.choose(opened, reference).catch((error: unknown) => {
        if (!(error instanceof InvalidInput)) throw error;
        throw new InvalidInput(
          error.problems.map((each) => ({ ...each, path: ['models', index, ...each.path.slice(1)] })),
        );
      });
    return Promise.all(references.map(choose));
  }

  /** The labels were checked on import, but perhaps against another version. */
  private async requireUsableLabels({ dataset }: OpenDataset, saved: DecisionVersionEntity): Promise<void> {
    const datasetId: number = dataset.id;
    if (!(await this.database.read.existsBy(DatasetRowEntity, { datasetId })))
      throw conflict(`Dataset '${dataset.name}' has no rows`);
    const { values } = labelsOf(dataset, questionOf(saved));
    const stray: DatasetRowEntity | null = await this.database.read.findOneBy(DatasetRowEntity, {
      datasetId,
      label: Not(In(values)),
    });
    if (stray === null) return;
    const origin: string =
      stray.fileRow === null ? `evaluation ${stray.evaluationId}` : `row ${stray.fileRow} of its file`;
    throw conflict(
      `The label ${quoted(stray.label)} (${origin}, id ${stray.id}) is not an answer of version ${saved.version}`,
    );
  }

  private async estimateOne(
    { dataset }: OpenDataset,
    runnable: RunnableDecision,
    isFresh: boolean,
  ): Promise<EstimateDto> {
    const plan: Planner = this.answers.plannerFor(runnable, isFresh);
    const { decision, question, model, ownKey } = runnable;
    // What a team's own key costs, only its provider knows.
    const price: Price | undefined = ownKey === undefined ? priceOf(model) : undefined;
    const questions: Map<string, Question> = new Map([[decision.name, question]]);
    const { bytes: questionBytes } = sizeOf({ state: JsonText.of(''), questions });
    const callBytes: Map<string, number> = new Map();
    let rows: number = 0;
    for await (const page of this.rows.all(dataset.id)) {
      rows += page.length;
      for (const { digest, state } of (await plan(page)).calls)
        callBytes.set(digest, questionBytes + Buffer.byteLength(state.text));
    }
    const isKnown: boolean = price !== undefined || callBytes.size === 0;
    const nanos: number | null = isKnown
      ? sum([...callBytes.values()], (bytes) => likelyCost(price!, { bytes, questions: 1 }))
      : null;
    return { model: model.name, rows, calls: callBytes.size, cost: dollarsOrNull(nanos) };
  }
}

export function newExperiment(
  { user, namespace, dataset }: OpenDataset,
  version: number,
  modelName: string,
): Omit<ExperimentEntity, 'id'> {
  return {
    namespaceId: namespace.id,
    datasetId: dataset.id,
    version,
    model: null,
    modelName,
    runnerId: user.id,
    startedBy: user.userName,
    isFresh: false,
    state: 'queued',
    message: null,
    stalls: 0,
    createdAt: new Date(),
    endedAt: null,
  };
}
