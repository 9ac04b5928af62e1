import { Module } from '@nestjs/common';
import { ResourcesModule } from '../resources/resources.module.js';
import { AgentsModule } from '../workbench/agents/agents.module.js';
import { BindingsModule } from '../workbench/bindings/bindings.module.js';
import { ConnectorsModule } from '../workbench/connectors/connectors.module.js';
import { EvaluationsModule } from '../workbench/evaluations/evaluations.module.js';
import { LibraryModule } from '../workbench/library/library.module.js';
import { DeliveriesController } from './deliver/deliveries.controller.js';
import { DeliveriesService } from './deliver/deliveries.service.js';
import { DeliveryDispatcher } from './deliver/delivery-dispatcher.js';
import { WebhookSender } from './deliver/webhook-sender.js';
import { EventLog } from './intake/event-log.js';
import { EventsController } from './intake/events.controller.js';
import { EventsService } from './intake/events.service.js';
import { HooksController } from './intake/hooks.controller.js';
import { HooksService } from './intake/hooks.service.js';
import { BindingJudge } from './judge/binding-judge.js';
import { EventJudge } from './judge/event-judge.js';
import { EventWorker } from './judge/event-worker.js';
import { Handover } from './judge/handover.js';
import { HeldEvents } from './judge/held-events.js';
import { JudgementListeners } from './judge/judgement-listeners.js';
import { OccasionsService } from './judge/occasions.service.js';
import { PreviewController } from './judge/preview.controller.js';
import { PreviewService } from './judge/preview.service.js';
import { ReleaseService } from './judge/release.service.js';
import { RepliesController } from './reply/replies.controller.js';
import { RepliesService } from './reply/replies.service.js';
import { ReplyPoster } from './reply/reply-poster.js';

@Module({
  imports: [ResourcesModule, LibraryModule, EvaluationsModule, AgentsModule, ConnectorsModule, BindingsModule],
  controllers: [PreviewController, EventsController, RepliesController, HooksController, DeliveriesController],
  providers: [
    HooksService,
    DeliveriesService,
    DeliveryDispatcher,
    WebhookSender,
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
  exports: [EventLog, EventsService, JudgementListeners],
})
export class TrafficModule {}
