import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { BillingModule } from '../billing/billing.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { CredentialsModule } from '../credentials/credentials.module.js';
import { Admission } from './admission/admission.js';
import { EmbeddedModel } from './embedded/embedded-model.js';
import { ExecutionMetrics } from './execution-metrics.js';
import { ExecutionService } from './execution.service.js';
import { ExecutionsController } from './executions.controller.js';
import { DECISION_PROTOCOLS, type DecisionProtocol } from './protocols/decision-protocol.js';
import { OpenAiProtocol } from './protocols/openai.protocol.js';
import { Protocols } from './protocols/protocols.js';
import { SystemOneProtocol } from './protocols/system-one.protocol.js';
import { ProviderClient } from './provider-client.js';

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
    Admission,
    ExecutionMetrics,
    ExecutionService,
  ],
  exports: [ExecutionService, Admission, ProviderClient, Protocols],
})
export class DecisionsModule {}
