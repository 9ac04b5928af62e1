import { Module } from '@nestjs/common';
import { resourceController } from '../../resources/resource.controller.js';
import { resourceSchemas } from '../../resources/resource.dto.js';
import { ResourcesModule } from '../../resources/resources.module.js';
import { ConnectorCalls } from './connector-calls.js';
import { ConnectorSpecDto, ConnectorStatusDto } from './connector.dto.js';
import { ConnectorKind } from './connector.kind.js';
import { HookStore } from './hook-store.js';

@Module({
  imports: [ResourcesModule],
  controllers: [
    resourceController({
      kind: ConnectorKind,
      plural: 'connectors',
      tag: 'Connectors',
      schemas: resourceSchemas('Connector', ConnectorSpecDto, ConnectorStatusDto),
    }),
  ],
  providers: [ConnectorKind, ConnectorCalls, HookStore],
  exports: [ConnectorCalls, HookStore],
})
export class ConnectorsModule {}
