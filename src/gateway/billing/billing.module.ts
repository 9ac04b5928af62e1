import { Module } from '@nestjs/common';
import { AuthModule } from '../../identity/auth/auth.module.js';
import { TeamsModule } from '../../identity/teams/teams.module.js';
import { AdminBalancesController, BalanceController } from './balances.controller.js';
import { BalancesService } from './balances.service.js';
import { LedgerStore } from './ledger-store.js';
import { LedgerWriter } from './ledger-writer.js';
import { Meter } from './meter.js';
import { Reservations } from './reservations.js';
import { SpendingStore } from './spending-store.js';
import { UsageTotalsStore } from './usage-totals-store.js';
import { UsageTotalsService } from './usage-totals.service.js';
import { UsageController } from './usage.controller.js';

@Module({
  imports: [TeamsModule, AuthModule],
  controllers: [UsageController, BalanceController, AdminBalancesController],
  providers: [
    UsageTotalsStore,
    UsageTotalsService,
    BalancesService,
    SpendingStore,
    LedgerStore,
    LedgerWriter,
    Reservations,
    Meter,
  ],
  exports: [BalancesService, SpendingStore, UsageTotalsService, Meter],
})
export class BillingModule {}
