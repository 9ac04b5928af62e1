import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { NamespaceKind } from '../../identity/teams/namespace.entity.js';
import type { AppCall } from '../apps/app-call.js';
import type { Budget } from '../apps/app.js';

export type EntryKind = 'top_up' | 'charge' | 'estimated_charge';
export const ENTRY_KINDS: readonly EntryKind[] = ['top_up', 'charge', 'estimated_charge'];

/** Always the sum of a namespace's ledger, less its reservations. */
@Entity('balances')
export class BalanceEntity {
  @PrimaryColumn('integer') namespaceId!: number;
  @Column('integer') availableNanos!: number;
}

/** All that settling an App's call needs, so that another server can do it if this one dies. */
export interface ReservedAppCall extends Pick<AppCall, 'userId' | 'decisionId' | 'metadata'> {
  readonly appId: number;
  readonly appName: string;
  readonly namespaceId: number;
  readonly budget?: Budget;
  readonly modelType: NamespaceKind;
  readonly isPriced: boolean;
  readonly startedAt: number;
}

/** Money set aside for a call that is under way: from a balance, from an App's budget, or from both. */
@Entity('reservations')
export class ReservationEntity {
  @PrimaryColumn('integer') id!: number;
  @Column('integer') namespaceId!: number;
  @Column('integer') userId!: number;
  @Column('varchar') catalogId!: string;
  @Column('varchar') modelName!: string;
  @Column('varchar') requestId!: string;
  @Column('integer') heldNanos!: number;
  /** What is charged if the true cost never becomes known. */
  @Column('integer') estimateNanos!: number;
  @Column('datetime') expiresAt!: Date;
  /** Whether the namespace's balance pays for it. */
  @Column('boolean') isCharged!: boolean;
  @Column('simple-json', { nullable: true }) appCall!: ReservedAppCall | null;
}

/** A top-up that was sent with an `Idempotency-Key`. */
@Entity('top_up_keys')
export class TopUpKeyEntity {
  @PrimaryColumn('varchar') keyHash!: string;
  @Column('integer') namespaceId!: number;
  @Column('integer') amountNanos!: number;
}

/** Never changed or deleted. A mistake is put right by a further entry. */
@Entity('ledger')
export class LedgerEntryEntity {
  @PrimaryGeneratedColumn() id!: number;
  @Column('integer') namespaceId!: number;
  @Column('varchar') kind!: EntryKind;
  /** In billionths of a dollar. A charge is negative. */
  @Column('integer') amountNanos!: number;
  /** The caller, or the admin who topped up. */
  @Column('integer') userId!: number;
  @Column('varchar', { nullable: true }) catalogId?: string | null;
  @Column('varchar', { nullable: true }) modelName?: string | null;
  @Column('varchar', { nullable: true }) requestId?: string | null;
  @Column('integer', { nullable: true }) inputTokens?: number | null;
  @Column('integer', { nullable: true }) outputTokens?: number | null;
  @Column('varchar', { nullable: true }) note?: string | null;
  @Column('datetime') createdAt!: Date;
}
