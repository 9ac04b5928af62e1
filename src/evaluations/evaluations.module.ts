import { Module } from '@nestjs/common';
import { DecisionsModule } from '../decisions/decisions.module.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { SavedDecisionsModule } from '../saved-decisions/saved-decisions.module.js';
import { DecisionRunsController } from './decision-runs.controller.js';
import { DecisionRunsService } from './decision-runs.service.js';
import { Evaluator } from './evaluator.js';
import { EvaluationDetails } from './history/evaluation-details.js';
import { EvaluationRecorder } from './history/evaluation-recorder.js';
import { HistorySettingsService } from './history/history-settings.service.js';
import { HistoryController } from './history/history.controller.js';
import { HistoryService } from './history/history.service.js';
import { Retention } from './history/retention.js';
import { RelayPort } from './relay-port.js';
import { SimulationController } from './simulation.controller.js';

@Module({
  imports: [DecisionsModule, ResourcesModule, SavedDecisionsModule],
  controllers: [DecisionRunsController, HistoryController, SimulationController],
  providers: [
    RelayPort,
    Evaluator,
    DecisionRunsService,
    EvaluationRecorder,
    EvaluationDetails,
    HistoryService,
    HistorySettingsService,
    Retention,
  ],
  exports: [
    RelayPort,
    Evaluator,
    DecisionRunsService,
    EvaluationRecorder,
    EvaluationDetails,
    HistoryService,
    HistorySettingsService,
    Retention,
  ],
})
export class EvaluationsModule {}
