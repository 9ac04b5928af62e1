import { Module } from '@nestjs/common';
import { resourceController } from '../resources/resource.controller.js';
import { resourceSchemas } from '../resources/resource.dto.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { RoutingModule } from '../routing/routing.module.js';
import { ConnectorCalls } from './connector-calls.js';
import { ConnectorSpecDto, ConnectorStatusDto } from './connector.dto.js';
import { ConnectorKind } from './connector.kind.js';
import { HookStore } from './hooks/hook-store.js';
import { HooksController } from './hooks/hooks.controller.js';
import { HooksService } from './hooks/hooks.service.js';

@Module({
  imports: [ResourcesModule, RoutingModule],
  controllers: [
    resourceController({
      kind: ConnectorKind,
      plural: 'connectors',
      tag: 'Connectors',
      schemas: resourceSchemas('Connector', ConnectorSpecDto, ConnectorStatusDto),
    }),
    HooksController,
  ],
  providers: [ConnectorKind, ConnectorCalls, HookStore, HooksService],
})
export class ConnectorsModule {}
