import { ApiProperty } from '@nestjs/swagger';
import { Decimal, NAME_FORMAT, Text } from '../../platform/validation/fields.js';
import type { Balance } from './balances.service.js';
import { ENTRY_KINDS, type EntryKind, type LedgerEntryEntity } from './ledger.entity.js';
import { toDollars } from './price.js';

export class TopUpDto {
  @Text({ max: 100, format: NAME_FORMAT, optional: true }) team?: string;
  @Text({ max: 50, format: NAME_FORMAT, optional: true, description: "For a user's own balance" }) user?: string;
  @Decimal({ min: -1_000_000, max: 1_000_000, description: 'In dollars. A negative amount takes money back' })
  amount!: number;
  @Text({ min: 0, max: 200, optional: true }) note?: string;
}

export class BalanceDto {
  @ApiProperty({ required: false }) team?: string;
  @ApiProperty({ required: false }) user?: string;
  @ApiProperty({ description: 'In dollars: the sum of the ledger' }) balance!: number;
  @ApiProperty({ description: 'The part that calls under way have set aside' }) reserved!: number;
  @ApiProperty({ description: 'The balance exactly, in billionths of a dollar' }) balanceNanos!: number;
}

export class LedgerEntryDto {
  @ApiProperty() id!: number;
  @ApiProperty() createdAt!: Date;
  @ApiProperty({ enum: ENTRY_KINDS, description: 'A charge is estimated when its usage never became known' })
  kind!: EntryKind;
  @ApiProperty({ description: 'In dollars. A charge is negative' }) amount!: number;
  @ApiProperty() amountNanos!: number;
  @ApiProperty({ description: 'The caller, or the admin who topped up' }) userId!: number;
  @ApiProperty({ required: false, description: 'The catalog id' }) model?: string;
  @ApiProperty({ required: false }) modelName?: string;
  @ApiProperty({ required: false }) requestId?: string;
  @ApiProperty({ required: false }) inputTokens?: number;
  @ApiProperty({ required: false }) outputTokens?: number;
  @ApiProperty({ required: false }) note?: string;
}

export function toBalanceDto({ team, user, availableNanos, reservedNanos }: Balance): BalanceDto {
  const balanceNanos: number = availableNanos + reservedNanos;
  return {
    team: team ?? undefined,
    user: user ?? undefined,
    balance: toDollars(balanceNanos),
    reserved: toDollars(reservedNanos),
    balanceNanos,
  };
}

export function toLedgerEntryDto(entry: LedgerEntryEntity): LedgerEntryDto {
  const { id, createdAt, kind, amountNanos, userId } = entry;
  return {
    id,
    createdAt,
    kind,
    amount: toDollars(amountNanos),
    amountNanos,
    userId,
    model: entry.catalogId ?? undefined,
    modelName: entry.modelName ?? undefined,
    requestId: entry.requestId ?? undefined,
    inputTokens: entry.inputTokens ?? undefined,
    outputTokens: entry.outputTokens ?? undefined,
    note: entry.note ?? undefined,
  };
}
