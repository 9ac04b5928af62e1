import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.js';
import { TeamsModule } from '../teams/teams.module.js';
import { UsageTotalsService } from './usage-totals.service.js';
import { UsageController } from './usage.controller.js';

@Module({
  imports: [TeamsModule, AuthModule],
  controllers: [UsageController],
  providers: [UsageTotalsService],
  exports: [UsageTotalsService],
})
export class BillingModule {}
