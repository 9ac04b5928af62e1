import { Module } from '@nestjs/common';
import { BillingModule } from '../gateway/billing/billing.module.js';
import { LabModule } from '../lab/lab.module.js';
import { ResourcesModule } from '../resources/resources.module.js';
import { TrafficModule } from '../traffic/traffic.module.js';
import { AgentsModule } from '../workbench/agents/agents.module.js';
import { BindingsModule } from '../workbench/bindings/bindings.module.js';
import { AttentionService } from './attention/attention.service.js';
import { WaitingWork } from './attention/waiting-work.js';
import { OverviewController } from './overview.controller.js';
import { Tallier } from './totals/tallier.js';
import { TallyStore } from './totals/tally-store.js';
import { TotalsService } from './totals/totals.service.js';

@Module({
  imports: [ResourcesModule, BillingModule, AgentsModule, BindingsModule, TrafficModule, LabModule],
  controllers: [OverviewController],
  providers: [AttentionService, WaitingWork, TallyStore, Tallier, TotalsService],
})
export class AlertsModule {}
