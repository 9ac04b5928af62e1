import { Module } from '@nestjs/common';
import { resourceController, type ResourceRoutes, secretsController } from '../resources/resource.controller.js';
import { resourceSchemas } from '../resources/resource.dto.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { AgentSpecDto, AgentStatusDto } from './agent.dto.js';
import type { Agent } from './agent.js';
import { AgentKind } from './agent.kind.js';

const AGENT_ROUTES: ResourceRoutes<Agent> = {
  kind: AgentKind,
  plural: 'agents',
  tag: 'Agents',
  schemas: resourceSchemas('Agent', AgentSpecDto, AgentStatusDto),
};

@Module({
  imports: [ResourcesModule],
  controllers: [resourceController(AGENT_ROUTES), secretsController(AGENT_ROUTES)],
  providers: [AgentKind],
})
export class AgentsModule {}
