import { Module } from '@nestjs/common';
import { BillingModule } from '../../gateway/billing/billing.module.js';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { TeamsModule } from '../../identity/teams/teams.module.js';
import { AuditLogController } from './audit-log.controller.js';
import { AuditLogService } from './audit-log.service.js';
import { Backlog } from './backlog.js';
import { CostsController } from './costs.controller.js';
import { CostsService } from './costs.service.js';
import { MetricsController } from './metrics.controller.js';

@Module({
  imports: [AuthModule, TeamsModule, BillingModule],
  controllers: [MetricsController, AuditLogController, CostsController],
  providers: [Backlog, AuditLogService, CostsService],
})
export class MonitoringModule {}
