import { type DynamicModule, Module, type ModuleMetadata, type Provider, type Type } from '@nestjs/common';
import { AlertsModule } from '../alerts/alerts.module.js';
import { ChatModule } from '../gateway/chat/chat.module.js';
import { ModelsModule } from '../gateway/models/models.module.js';
import { ProviderApisModule } from '../gateway/provider-apis/provider-apis.module.js';
import { AccountsModule } from '../identity/accounts/accounts.module.js';
import { LabModule } from '../lab/lab.module.js';
import { PlatformModule } from '../platform/platform.module.js';
import type { Environment } from '../platform/settings/settings.js';
import { ApplyModule } from '../resources/apply/apply.module.js';
import { TrafficModule } from '../traffic/traffic.module.js';
import { AppResourcesModule } from '../workbench/apps/app-resources.module.js';
import { ConnectorsModule } from '../workbench/connectors/connectors.module.js';
import { McpModule } from '../workbench/mcp/mcp.module.js';
import { ENTITIES } from './entities.js';
import { MonitoringModule } from './monitoring/monitoring.module.js';

export interface VerdictOptions {
  /** The settings, by their variables' names. By default, `process.env`. */
  readonly env?: Environment;
  /** A host app's `CREDENTIAL_RESOLVER` and `AUTHENTICATOR`. */
  readonly providers?: Provider[];
  /** The modules that those providers depend on. */
  readonly imports?: ModuleMetadata['imports'];
  /** The modules to mount, each with those that it needs. By default, all of Verdict. */
  readonly only?: readonly Type[];
}

@Module({})
class HostProvidersModule {}

const EVERYTHING: readonly Type[] = [
  AccountsModule,
  ModelsModule,
  ProviderApisModule,
  ChatModule,
  AppResourcesModule,
  TrafficModule,
  LabModule,
  AlertsModule,
  ConnectorsModule,
  McpModule,
  ApplyModule,
  MonitoringModule,
];

@Module({})
export class VerdictModule {
  static forRoot({
    env = process.env,
    providers = [],
    imports = [],
    only = EVERYTHING,
  }: VerdictOptions = {}): DynamicModule {
    return {
      module: VerdictModule,
      imports: [
        PlatformModule.forRoot(env, ENTITIES),
        { module: HostProvidersModule, global: true, imports, providers, exports: providers },
        ...only,
      ],
    };
  }
}
