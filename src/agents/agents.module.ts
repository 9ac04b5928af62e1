import { Module } from '@nestjs/common';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { resourceController, type ResourceRoutes, secretsController } from '../resources/resource.controller.js';
import { resourceSchemas } from '../resources/resource.dto.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { AgentSpecDto, AgentStatusDto } from './agent.dto.js';
import type { Agent } from './agent.js';
import { AgentKind } from './agent.kind.js';
import { DeliveriesController } from './deliveries/deliveries.controller.js';
import { DeliveriesService } from './deliveries/deliveries.service.js';
import { DeliveryDispatcher } from './deliveries/delivery-dispatcher.js';
import { WebhookSender } from './deliveries/webhook-sender.js';

const AGENT_ROUTES: ResourceRoutes<Agent> = {
  kind: AgentKind,
  plural: 'agents',
  tag: 'Agents',
  schemas: resourceSchemas('Agent', AgentSpecDto, AgentStatusDto),
};

@Module({
  imports: [ResourcesModule, EvaluationsModule],
  controllers: [resourceController(AGENT_ROUTES), secretsController(AGENT_ROUTES), DeliveriesController],
  providers: [AgentKind, DeliveriesService, DeliveryDispatcher, WebhookSender],
  exports: [DeliveriesService, DeliveryDispatcher],
})
export class AgentsModule {}
