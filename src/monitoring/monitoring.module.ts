import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { Backlog } from './backlog.js';
import { MetricsController } from './metrics.controller.js';

@Module({
  imports: [AuthModule],
  controllers: [MetricsController],
  providers: [Backlog],
})
export class MonitoringModule {}
