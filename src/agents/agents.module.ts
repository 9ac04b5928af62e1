import { Module } from '@nestjs/common';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { resourceController, type ResourceRoutes, secretsController } from '../resources/resource.controller.js';
import { resourceSchemas } from '../resources/resource.dto.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { SavedDecisionsModule } from '../saved-decisions/saved-decisions.module.js';
import { AgentSpecDto, AgentStatusDto } from './agent.dto.js';
import type { Agent } from './agent.js';
import { AgentKind } from './agent.kind.js';
import { DaemonGate } from './daemons/daemon-gate.js';
import { DaemonLinks } from './daemons/daemon-links.js';
import { type Daemon, DaemonSpecDto, DaemonStatusDto } from './daemons/daemon.js';
import { DaemonKind } from './daemons/daemon.kind.js';
import { DaemonsService } from './daemons/daemons.service.js';
import { HeldLinks } from './daemons/held-links.js';
import { LinkDirectory } from './daemons/link-directory.js';
import { DeliveriesController } from './deliveries/deliveries.controller.js';
import { DeliveriesService } from './deliveries/deliveries.service.js';
import { DeliveryDispatcher } from './deliveries/delivery-dispatcher.js';
import { WebhookSender } from './deliveries/webhook-sender.js';
import { DraftsController } from './drafts/drafts.controller.js';
import { DraftsService } from './drafts/drafts.service.js';

const AGENT_ROUTES: ResourceRoutes<Agent> = {
  kind: AgentKind,
  plural: 'agents',
  tag: 'Agents',
  schemas: resourceSchemas('Agent', AgentSpecDto, AgentStatusDto),
};

const DAEMON_ROUTES: ResourceRoutes<Daemon> = {
  kind: DaemonKind,
  plural: 'daemons',
  tag: 'Agents',
  schemas: resourceSchemas('Daemon', DaemonSpecDto, DaemonStatusDto),
};

@Module({
  imports: [ResourcesModule, SavedDecisionsModule, EvaluationsModule],
  controllers: [
    resourceController(AGENT_ROUTES),
    secretsController(AGENT_ROUTES),
    resourceController(DAEMON_ROUTES),
    secretsController(DAEMON_ROUTES),
    DraftsController,
    DeliveriesController,
  ],
  providers: [
    AgentKind,
    DaemonKind,
    DaemonGate,
    DaemonLinks,
    DaemonsService,
    HeldLinks,
    LinkDirectory,
    DraftsService,
    DeliveriesService,
    DeliveryDispatcher,
    WebhookSender,
  ],
  exports: [DaemonsService, DraftsService, DeliveriesService, DeliveryDispatcher],
})
export class AgentsModule {}
