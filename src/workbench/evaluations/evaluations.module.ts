import { Module } from '@nestjs/common';
import { AppsModule } from '../../gateway/apps/apps.module.js';
import { DecisionsModule } from '../../gateway/decisions/decisions.module.js';
import { ResourcesModule } from '../../resources/resources.module.js';
import { LibraryModule } from '../library/library.module.js';
import { DecisionCalls } from './decision-calls.js';
import { DecisionRunsController } from './decision-runs.controller.js';
import { DecisionRunsService } from './decision-runs.service.js';
import { Evaluator } from './evaluator.js';
import { EvaluationDetails } from './history/evaluation-details.js';
import { EvaluationPruner } from './history/evaluation-pruner.js';
import { EvaluationRecorder } from './history/evaluation-recorder.js';
import { HistorySettingsService } from './history/history-settings.service.js';
import { HistoryController } from './history/history.controller.js';
import { HistoryService } from './history/history.service.js';
import { Retention } from './history/retention.js';
import { SentStates } from './history/sent-states.js';

@Module({
  imports: [AppsModule, DecisionsModule, ResourcesModule, LibraryModule],
  controllers: [DecisionRunsController, HistoryController],
  providers: [
    Evaluator,
    DecisionCalls,
    DecisionRunsService,
    EvaluationRecorder,
    EvaluationDetails,
    HistoryService,
    HistorySettingsService,
    SentStates,
    Retention,
    EvaluationPruner,
  ],
  exports: [
    Evaluator,
    DecisionRunsService,
    EvaluationRecorder,
    EvaluationDetails,
    HistoryService,
    HistorySettingsService,
  ],
})
export class EvaluationsModule {}
