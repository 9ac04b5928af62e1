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
import { DeliveryMetrics } from './deliver/delivery-metrics.js';
import { DeliveryStore } from './deliver/delivery-store.js';
import { DeliveryViews } from './deliver/delivery-views.js';
import { WebhookSender } from './deliver/webhook-sender.js';
import { EventPath } from './event-path.js';
import { ConversationHistory } from './intake/conversation-history.js';
import { EventLog } from './intake/event-log.js';
import { EventsController } from './intake/events.controller.js';
import { EventsService } from './intake/events.service.js';
import { HooksController } from './intake/hooks.controller.js';
import { HooksService } from './intake/hooks.service.js';
import { Committer } from './judge/committer.js';
import { EventLoader } from './judge/event-loader.js';
import { HoldLine } from './judge/holds/hold-line.js';
import { HoldReview } from './judge/holds/hold-review.js';
import { HoldStore } from './judge/holds/hold-store.js';
import { HoldsService } from './judge/holds/holds.service.js';
import { SetAside } from './judge/holds/set-aside.js';
import { Judge } from './judge/judge.js';
import { PreviewController } from './judge/preview.controller.js';
import { PreviewService } from './judge/preview.service.js';
import { ReleaseController } from './judge/release.controller.js';
import { ReleaseService } from './judge/release.service.js';
import { ThreadStore } from './judge/thread-store.js';
import { RepliesController } from './reply/replies.controller.js';
import { RepliesService } from './reply/replies.service.js';
import { ReplyPoster } from './reply/reply-poster.js';
import { EventSearch } from './story/event-search.js';
import { StoryController } from './story/story.controller.js';
import { StoryService } from './story/story.service.js';
import { TrafficPruner } from './traffic-pruner.js';

@Module({
  imports: [ResourcesModule, LibraryModule, EvaluationsModule, AgentsModule, ConnectorsModule, BindingsModule],
  controllers: [
    HooksController,
    EventsController,
    PreviewController,
    ReleaseController,
    DeliveriesController,
    RepliesController,
    StoryController,
  ],
  providers: [
    EventPath,
    TrafficPruner,
    // Intake
    HooksService,
    EventLog,
    EventsService,
    ConversationHistory,
    // Judge
    EventLoader,
    Judge,
    Committer,
    ThreadStore,
    PreviewService,
    ReleaseService,
    HoldStore,
    HoldReview,
    HoldLine,
    SetAside,
    HoldsService,
    // Deliver
    DeliveryStore,
    DeliveryDispatcher,
    DeliveryMetrics,
    DeliveriesService,
    DeliveryViews,
    WebhookSender,
    // Reply
    RepliesService,
    ReplyPoster,
    // Story
    StoryService,
    EventSearch,
  ],
  exports: [HoldStore],
})
export class TrafficModule {}
