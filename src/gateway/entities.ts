import type { EntityClass } from '../platform/database/data-source-options.js';
import { AppModelEntity } from './apps/app.js';
import { CallEntity, CallTextEntity } from './apps/call.entity.js';
import { SpendingEntity } from './billing/budget.js';
import { BalanceEntity, LedgerEntryEntity, ReservationEntity, TopUpKeyEntity } from './billing/ledger.entity.js';
import { UsageTotalEntity } from './billing/usage-total.entity.js';
import { ModelEntity } from './catalog/model.entity.js';
import { MilestoneEntity } from './models/public/embedded-publication.js';

export const GATEWAY_ENTITIES: readonly EntityClass[] = [
  ModelEntity,
  MilestoneEntity,
  UsageTotalEntity,
  BalanceEntity,
  ReservationEntity,
  LedgerEntryEntity,
  TopUpKeyEntity,
  AppModelEntity,
  SpendingEntity,
  CallEntity,
  CallTextEntity,
];
