import { type DynamicModule, Module, type ModuleMetadata, type Provider } from '@nestjs/common';
import { AccountsModule } from './accounts/accounts.module.js';
import { ChatModule } from './chat/chat.module.js';
import { ConnectorsModule } from './connectors/connectors.module.js';
import { ENTITIES } from './entities.js';
import { McpModule } from './mcp/mcp.module.js';
import { ModelsModule } from './models/models.module.js';
import { PlatformModule } from './platform/platform.module.js';
import type { Environment } from './platform/settings/settings.js';
import { ProviderApisModule } from './provider-apis/provider-apis.module.js';
import { RoutingModule } from './routing/routing.module.js';

export interface VerdictOptions {
  /** The settings, by their variables' names. By default, `process.env`. */
  readonly env?: Environment;
  /** A host app's `CREDENTIAL_RESOLVER` and `AUTHENTICATOR`. */
  readonly providers?: Provider[];
  /** The modules that those providers depend on. */
  readonly imports?: ModuleMetadata['imports'];
}

@Module({})
class HostProvidersModule {}

<<<<<<< Updated upstream
@Module({ imports: [AccountsModule, ModelsModule, ProviderApisModule, ChatModule, RoutingModule, ConnectorsModule] })
=======
@Module({ imports: [AccountsModule, ModelsModule, RoutingModule, McpModule, ConnectorsModule] })
>>>>>>> Stashed changes
export class VerdictModule {
  static forRoot({ env = process.env, providers = [], imports = [] }: VerdictOptions = {}): DynamicModule {
    return {
      module: VerdictModule,
      imports: [
        PlatformModule.forRoot(env, ENTITIES),
        { module: HostProvidersModule, global: true, imports, providers, exports: providers },
      ],
    };
  }
}
