import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/agents.module.js';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { resourceController } from '../resources/resource.controller.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { SavedDecisionsModule } from '../saved-decisions/saved-decisions.module.js';
import { BindingPlaces } from './bindings/binding-places.js';
import { BindingReadiness } from './bindings/binding-readiness.js';
import { BINDING_SCHEMAS } from './bindings/binding.dto.js';
import { BindingKind } from './bindings/binding.kind.js';
import { ConnectorPort } from './connector-port.js';
import { EventLog } from './events/event-log.js';
import { EventsController } from './events/events.controller.js';
import { EventsService } from './events/events.service.js';
import { BindingJudge } from './judging/binding-judge.js';
import { EventJudge } from './judging/event-judge.js';
import { EventWorker } from './judging/event-worker.js';
import { Handover } from './judging/handover.js';
import { HeldEvents } from './judging/held-events.js';
import { JudgementListeners } from './judging/judgement-listeners.js';
import { OccasionsService } from './judging/occasions.service.js';
import { ReleaseService } from './judging/release.service.js';
import { PreviewController } from './preview/preview.controller.js';
import { PreviewService } from './preview/preview.service.js';
import { RepliesController } from './replies/replies.controller.js';
import { RepliesService } from './replies/replies.service.js';
import { ReplyPoster } from './replies/reply-poster.js';

@Module({
  imports: [ResourcesModule, SavedDecisionsModule, EvaluationsModule, AgentsModule],
  controllers: [
    resourceController({ kind: BindingKind, plural: 'bindings', tag: 'Routing', schemas: BINDING_SCHEMAS }),
    PreviewController,
    EventsController,
    RepliesController,
  ],
  providers: [
    BindingKind,
    BindingPlaces,
    BindingReadiness,
    ConnectorPort,
    EventLog,
    EventsService,
    OccasionsService,
    BindingJudge,
    EventJudge,
    Handover,
    JudgementListeners,
    EventWorker,
    HeldEvents,
    ReleaseService,
    PreviewService,
    RepliesService,
    ReplyPoster,
  ],
  exports: [BindingKind, BindingReadiness, ConnectorPort, EventLog, EventsService, JudgementListeners],
})
export class RoutingModule {}
