import { Module } from '@nestjs/common';
import { AppsModule } from '../gateway/apps/apps.module.js';
import { resourceController } from '../resources/resource.controller.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { BindingsModule } from '../workbench/bindings/bindings.module.js';
import { EvaluationsModule } from '../workbench/evaluations/evaluations.module.js';
import { LibraryModule } from '../workbench/library/library.module.js';
import { BatchPauses } from './bulk/batch-pauses.js';
import { BulkChanges } from './bulk/bulk-changes.js';
import { Sweeper } from './bulk/sweeper.js';
import { CallPruner } from './calls/call-pruner.js';
import { CallSearch } from './calls/call-search.js';
import { CallsController } from './calls/calls.controller.js';
import { CallsService } from './calls/calls.service.js';
import { FeedbackController } from './calls/feedback.controller.js';
import { FeedbackService } from './calls/feedback.service.js';
import { DatasetAccess } from './datasets/dataset-access.js';
import { DATASET_SCHEMAS } from './datasets/dataset.dto.js';
import { DatasetKind } from './datasets/dataset.kind.js';
import { DatasetsController } from './datasets/datasets.controller.js';
import { ExamplesService } from './datasets/examples.service.js';
import { ImportService } from './datasets/import.service.js';
import { LabellingService } from './datasets/labelling.service.js';
import { PastEvaluations } from './datasets/past-evaluations.js';
import { RowStore } from './datasets/row-store.js';
import { RowsService } from './datasets/rows.service.js';
import { DriftController } from './drift/drift.controller.js';
import { DriftService } from './drift/drift.service.js';
import { AnswerStore } from './experiments/answer-store.js';
import { ExperimentTurn } from './experiments/experiment-turn.js';
import { ExperimentWorker } from './experiments/experiment-worker.js';
import { ExperimentsController } from './experiments/experiments.controller.js';
import { ExperimentsService } from './experiments/experiments.service.js';
import { LaunchService } from './experiments/launch.service.js';
import { RecordingsService } from './experiments/recordings.service.js';
import { ResultStore } from './experiments/result-store.js';
import { RowAsker } from './experiments/row-asker.js';
import { LiveModule } from './live/live.module.js';
import { KeptCalls } from './questions/kept-calls.js';
import { QuestionFinder } from './questions/question-finder.js';
import { QuestionSaving } from './questions/question-saving.js';
import { QuestionsController } from './questions/questions.controller.js';
import { QuestionsService } from './questions/questions.service.js';
import { ReportsController } from './reports/reports.controller.js';
import { ReportsService } from './reports/reports.service.js';
import { ResultsService } from './reports/results.service.js';
import { LabThreads } from './threads/lab-threads.js';
import { ApplyThresholdService } from './thresholds/apply.service.js';
import { FittedThresholdsCheck } from './thresholds/fitted-thresholds.check.js';
import { MeasurementCheck } from './thresholds/measurement-check.js';
import { ThresholdsController } from './thresholds/thresholds.controller.js';
import { ThresholdsService } from './thresholds/thresholds.service.js';

@Module({
  imports: [AppsModule, ResourcesModule, LibraryModule, EvaluationsModule, BindingsModule, LiveModule],
  controllers: [
    resourceController({ kind: DatasetKind, plural: 'datasets', tag: 'Datasets', schemas: DATASET_SCHEMAS }),
    DatasetsController,
    ExperimentsController,
    ReportsController,
    ThresholdsController,
    DriftController,
    CallsController,
    FeedbackController,
    QuestionsController,
  ],
  providers: [
    LabThreads,
    BatchPauses,
    Sweeper,
    BulkChanges,
    DatasetKind,
    DatasetAccess,
    RowStore,
    RowsService,
    ImportService,
    PastEvaluations,
    LabellingService,
    ExamplesService,
    AnswerStore,
    ResultStore,
    RowAsker,
    ExperimentTurn,
    ExperimentWorker,
    ExperimentsService,
    LaunchService,
    RecordingsService,
    ReportsService,
    ResultsService,
    ThresholdsService,
    MeasurementCheck,
    ApplyThresholdService,
    FittedThresholdsCheck,
    DriftService,
    CallSearch,
    CallsService,
    FeedbackService,
    CallPruner,
    QuestionFinder,
    QuestionsService,
    KeptCalls,
    QuestionSaving,
  ],
  exports: [DriftService],
})
export class LabModule {}
