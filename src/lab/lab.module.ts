import { Module } from '@nestjs/common';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { resourceController } from '../resources/resource.controller.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { RoutingModule } from '../routing/routing.module.js';
import { SavedDecisionsModule } from '../saved-decisions/saved-decisions.module.js';
import { DatasetAccess } from './datasets/dataset-access.js';
import { DATASET_SCHEMAS } from './datasets/dataset.dto.js';
import { DatasetKind } from './datasets/dataset.kind.js';
import { DatasetsController } from './datasets/datasets.controller.js';
import { ExamplesService } from './datasets/examples.service.js';
import { LabellingService } from './datasets/labelling.service.js';
import { RowsService } from './datasets/rows.service.js';
import { AnswerStore } from './experiments/answer-store.js';
import { ExperimentTurn } from './experiments/experiment-turn.js';
import { ExperimentWorker } from './experiments/experiment-worker.js';
import { ExperimentsController } from './experiments/experiments.controller.js';
import { ExperimentsService } from './experiments/experiments.service.js';
import { LaunchService } from './experiments/launch.service.js';
import { RecordingsService } from './experiments/recordings.service.js';
import { ResultStore } from './experiments/result-store.js';
import { DriftService } from './live/drift.service.js';
import { LiveHistory } from './live/live-history.js';
import { LiveController } from './live/live.controller.js';
import { ReplayService } from './live/replay.service.js';
import { ShadowCandidates } from './live/shadow-candidates.js';
import { ShadowJudge } from './live/shadow-judge.js';
import { ShadowWorker } from './live/shadow-worker.js';
import { ShadowsService } from './live/shadows.service.js';
import { ReportsController } from './reports/reports.controller.js';
import { ReportsService } from './reports/reports.service.js';
import { ResultsService } from './reports/results.service.js';
import { Runnables } from './runnables.js';
import { ApplyService } from './thresholds/apply.service.js';
import { ThresholdsController } from './thresholds/thresholds.controller.js';
import { ThresholdsService } from './thresholds/thresholds.service.js';

@Module({
  imports: [ResourcesModule, SavedDecisionsModule, EvaluationsModule, RoutingModule],
  controllers: [
    resourceController({ kind: DatasetKind, plural: 'datasets', tag: 'Datasets', schemas: DATASET_SCHEMAS }),
    DatasetsController,
    ExperimentsController,
    ReportsController,
    ThresholdsController,
    LiveController,
  ],
  providers: [
    Runnables,
    DatasetKind,
    DatasetAccess,
    RowsService,
    LabellingService,
    ExamplesService,
    AnswerStore,
    ResultStore,
    ExperimentTurn,
    ExperimentWorker,
    ExperimentsService,
    LaunchService,
    RecordingsService,
    ReportsService,
    ResultsService,
    ThresholdsService,
    ApplyService,
    LiveHistory,
    ReplayService,
    ShadowCandidates,
    ShadowJudge,
    ShadowWorker,
    ShadowsService,
    DriftService,
  ],
})
export class LabModule {}
