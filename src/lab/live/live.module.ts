import { Module } from '@nestjs/common';
import { ResourcesModule } from '../../resources/resources.module.js';
import { BindingsModule } from '../../workbench/bindings/bindings.module.js';
import { EvaluationsModule } from '../../workbench/evaluations/evaluations.module.js';
import { LibraryModule } from '../../workbench/library/library.module.js';
import { RunnableDecisions } from '../runnable-decisions.js';
import { LiveHistory } from './live-history.js';
import { LiveController } from './live.controller.js';
import { ReplayService } from './replay.service.js';
import { ShadowAdoption } from './shadow-adoption.js';
import { ShadowCandidates } from './shadow-candidates.js';
import { ShadowJudge } from './shadow-judge.js';
import { ShadowWorker } from './shadow-worker.js';
import { ShadowsService } from './shadows.service.js';

@Module({
  imports: [ResourcesModule, LibraryModule, EvaluationsModule, BindingsModule],
  controllers: [LiveController],
  providers: [
    RunnableDecisions,
    LiveHistory,
    ReplayService,
    ShadowAdoption,
    ShadowCandidates,
    ShadowJudge,
    ShadowWorker,
    ShadowsService,
  ],
  exports: [RunnableDecisions, LiveHistory],
})
export class LiveModule {}
