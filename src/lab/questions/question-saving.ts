import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { conflict } from '../../platform/errors/api-error.js';
import { InvalidInput, savingResource } from '../../platform/errors/invalid-input.js';
import { JsonText } from '../../platform/json/json-text.js';
import { ResourcesService, type Scope } from '../../resources/resources.service.js';
import { DecisionKind } from '../../workbench/library/decision.kind.js';
import { BulkChanges } from '../bulk/bulk-changes.js';
import type { StagedWrite } from '../bulk/staged-write.js';
import type { OpenDataset } from '../datasets/dataset-access.js';
import { DatasetKind } from '../datasets/dataset.kind.js';
import { RowStore } from '../datasets/row-store.js';
import { rowTextOf } from '../datasets/row-text.js';
import { fingerprintOf, type RowContent, UNLABELLED } from '../datasets/row.js';
import { ExperimentEntity } from '../experiments/experiment.entity.js';
import { beginExperiment } from '../experiments/new-experiment.js';
import type { RecordedResult } from '../experiments/recorded-results.js';
import { ResultStore } from '../experiments/result-store.js';
import { statusOf } from '../experiments/result.js';
import { inPages } from '../pages.js';
import { type Answerer, FoundQuestionEntity, requireQuestion } from './found-question.entity.js';
import { type KeptCall, KeptCalls } from './kept-calls.js';
import { QuestionFinder } from './question-finder.js';
import type { SavedQuestionDto, SaveQuestionDto } from './question.dto.js';

/** Makes a found question into a decision, its kept calls into a dataset, and their answers into an experiment. */
@Injectable()
export class QuestionSaving {
  constructor(
    private readonly database: Database,
    private readonly resources: ResourcesService,
    private readonly decisions: DecisionKind,
    private readonly datasets: DatasetKind,
    private readonly finder: QuestionFinder,
    private readonly kept: KeptCalls,
    private readonly rows: RowStore,
    private readonly results: ResultStore,
    private readonly bulk: BulkChanges,
  ) {}

  async save(scope: Scope, id: number, choices: SaveQuestionDto): Promise<SavedQuestionDto> {
    const { namespace } = await this.resources.member(scope, 'create');
    await this.finder.flush();
    const found: FoundQuestionEntity = await requireQuestion(this.database.read, namespace.id, id);
    const calls: KeptCall[] = await this.kept.of(found);
    const opened: OpenDataset = await this.create(scope, found, choices);
    const { name } = opened.dataset;
    try {
      return {
        decision: name,
        dataset: name,
        ...(await this.bulk.write(opened, (write) => this.fill(write, opened, found, calls))),
      };
    } catch (error: unknown) {
      // So that the same request can be sent again.
      await this.resources.delete(this.datasets, scope, name);
      await this.resources.delete(this.decisions, scope, name);
      throw error;
    }
  }

  private create(
    scope: Scope,
    { question, answerers, name: ownName }: FoundQuestionEntity,
    choices: SaveQuestionDto,
  ): Promise<OpenDataset> {
    if (question === null) throw conflict('This group has many wordings, so it cannot be saved as one decision');
    const last: Answerer = answerers.toSorted((a, b) => a.lastSeenAt - b.lastSeenAt).at(-1)!;
    const { name = ownName, model = last.model } = choices;
    const envelope = (spec: object): JsonText => JsonText.of({ metadata: { name }, spec });
    return savingResource(this.decisions.name, () =>
      this.database.atomically(async () => {
        const saved: JsonText = envelope({ model, question: JsonText.parse(question) });
        const { resource: decision } = await this.resources.create(this.decisions, scope, saved);
        const {
          resource: dataset,
          user,
          namespace,
        } = await this.resources.create(this.datasets, scope, envelope({ decision: name }));
        return { user, namespace, dataset, decision };
      }),
    ).catch((error: unknown) => {
      const isAboutModel: boolean =
        error instanceof InvalidInput && error.problems.some(({ path }) => path[1] === 'model');
      if (!isAboutModel || choices.model !== undefined) throw error;
      throw InvalidInput.at(
        ['model'],
        `must be given, since a decision cannot use ${last.model.name}, which answered last`,
      );
    });
  }

  private async fill(
    write: StagedWrite,
    opened: OpenDataset,
    found: FoundQuestionEntity,
    calls: readonly KeptCall[],
  ): Promise<Pick<SavedQuestionDto, 'rows' | 'experiment'>> {
    const { id: datasetId } = opened.dataset;
    const { model, version } = opened.decision.state;
    const isOfModel = ({ modelName, modelType }: KeptCall): boolean =>
      modelName === model.name && modelType === model.type;
    const { id: importId } = await write.begin('import', () => Promise.resolve(datasetId));
    const experiment: number | null = calls.some(isOfModel)
      ? await beginExperiment(write, opened, { version, model, modelName: model.name, isFresh: false })
      : null;

    let rows: number = 0;
    for (const page of inPages(calls, ({ bytes }) => bytes)) {
      const sent: [KeptCall, string][] = await this.kept.withStates(page);
      if (sent.length === 0) continue;
      const contents: RowContent[] = sent.map(([, state]) => rowOfState(state));
      await write.batch(async (transaction) => {
        await this.rows.insert(transaction, datasetId, importId, contents);
        const rowIds: number[] = await this.rows.newestIds(transaction, datasetId, sent.length);
        const recorded: RecordedResult[] = sent.flatMap(([call], index) =>
          isOfModel(call) ? resultOf(call, rowIds[index]!) : [],
        );
        if (recorded.length > 0) await this.results.insertRecorded(transaction, experiment!, null, recorded);
      });
      rows += sent.length;
    }
    await write.finish(async (transaction) => {
      if (experiment !== null)
        await transaction.update(ExperimentEntity, experiment, { state: 'completed', endedAt: new Date() });
      await transaction.update(FoundQuestionEntity, found.id, { datasetId });
    });
    return { rows, experiment };
  }
}

/** Its text was kept by a draw that did not know the answer, so it may back a promise once it is labelled. */
function rowOfState(state: string): RowContent {
  const text: string = rowTextOf(state);
  return {
    fileRow: null,
    text,
    label: UNLABELLED,
    state,
    origin: 'random',
    fingerprint: fingerprintOf({ text, state }),
  };
}

/** The cost of a call that asked more says nothing about this question's. */
function resultOf(
  { answer, answeredBy, latencyMs, costNanos, isOnlyQuestion }: KeptCall,
  rowId: number,
): RecordedResult {
  const facts = { answeredBy, latencyMs, costNanos: isOnlyQuestion ? costNanos : null };
  return { rowId, status: statusOf(answer), result: JSON.stringify(answer), ...facts };
}
