import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { TeamsModule } from '../../identity/teams/teams.module.js';
import { AuditLogController } from './audit-log.controller.js';
import { AuditLogService } from './audit-log.service.js';
import { Backlog } from './backlog.js';
import { MetricsController } from './metrics.controller.js';

@Module({
  imports: [AuthModule, TeamsModule],
  controllers: [MetricsController, AuditLogController],
  providers: [Backlog, AuditLogService],
})
export class MonitoringModule {}
