import { Module } from '@nestjs/common';
import { resourceController, type ResourceRoutes, secretsController } from '../../resources/resource.controller.js';
import { resourceSchemas } from '../../resources/resource.dto.js';
import { ResourcesModule } from '../../resources/resources.module.js';
import { EvaluationsModule } from '../evaluations/evaluations.module.js';
import { LibraryModule } from '../library/library.module.js';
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
  imports: [ResourcesModule, LibraryModule, EvaluationsModule],
  controllers: [
    resourceController(AGENT_ROUTES),
    secretsController(AGENT_ROUTES),
    resourceController(DAEMON_ROUTES),
    secretsController(DAEMON_ROUTES),
    DraftsController,
  ],
  providers: [AgentKind, DaemonKind, DaemonGate, DaemonLinks, DaemonsService, HeldLinks, LinkDirectory, DraftsService],
  exports: [DaemonKind, DaemonsService, DraftsService],
})
export class AgentsModule {}
