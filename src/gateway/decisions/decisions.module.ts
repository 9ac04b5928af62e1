import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { BillingModule } from '../billing/billing.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { CredentialsModule } from '../credentials/credentials.module.js';
import { Admission } from './admission/admission.js';
import { ProviderPauses } from './admission/provider-pauses.js';
import { AppCalls } from './calls/app-calls.js';
import { EmbeddedModel } from './embedded/embedded-model.js';
import { ExecutionMetrics } from './execution-metrics.js';
import { ExecutionService } from './execution.service.js';
import { ExecutionsController } from './executions.controller.js';
import { DECISION_PROTOCOLS, type DecisionProtocol } from './protocols/decision-protocol.js';
import { OpenAiProtocol } from './protocols/openai.protocol.js';
import { Protocols } from './protocols/protocols.js';
import { SystemOneProtocol } from './protocols/system-one.protocol.js';
import { ProviderClient } from './provider-client.js';
import { EmbeddedStrategy } from './strategies/embedded.strategy.js';
import { EXECUTION_STRATEGIES, type ExecutionStrategy } from './strategies/execution-strategy.js';
import { ProviderStrategy } from './strategies/provider.strategy.js';

@Module({
  imports: [AuthModule, CredentialsModule, CatalogModule, BillingModule],
  controllers: [ExecutionsController],
  providers: [
    SystemOneProtocol,
    OpenAiProtocol,
    {
      provide: DECISION_PROTOCOLS,
      inject: [SystemOneProtocol, OpenAiProtocol],
      useFactory: (...all: DecisionProtocol[]): DecisionProtocol[] => all,
    },
    Protocols,
    ProviderClient,
    EmbeddedModel,
    ProviderStrategy,
    EmbeddedStrategy,
    {
      provide: EXECUTION_STRATEGIES,
      inject: [ProviderStrategy, EmbeddedStrategy],
      useFactory: (...all: ExecutionStrategy[]): ExecutionStrategy[] => all,
    },
    Admission,
    ProviderPauses,
    ExecutionMetrics,
    AppCalls,
    ExecutionService,
  ],
  exports: [ExecutionService, AppCalls, Admission, ProviderClient, Protocols],
})
export class DecisionsModule {}
