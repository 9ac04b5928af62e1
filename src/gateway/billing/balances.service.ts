import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { MoreThan, type SelectQueryBuilder } from 'typeorm';
import { lockNamespace } from '../../identity/teams/namespace.entity.js';
import { TEAM_CONTENTS, type TeamContent } from '../../identity/teams/team-contents.js';
import { TeamEntity } from '../../identity/teams/team.entity.js';
import { type User, UserEntity } from '../../identity/teams/user.entity.js';
import { UsersService } from '../../identity/teams/users.service.js';
import { audit, type AuditSubject } from '../../platform/audit/audit.js';
import { Database, isDuplicateKey, type Reader, type Transaction } from '../../platform/database/database.js';
import { type ApiError, conflict } from '../../platform/errors/api-error.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Extends } from '../../platform/extensions.js';
import { type CursorPage, cursorPageOf, type CursorQuery } from '../../platform/validation/cursor.js';
import type { Page, PageQuery } from '../../platform/validation/paging.js';
import type { TopUpDto } from './balance.dto.js';
import { BalanceEntity, LedgerEntryEntity, ReservationEntity, TopUpKeyEntity } from './ledger.entity.js';
import { toDollars, toNanos } from './price.js';

/** Far enough under 2^53 that every sum stays exact. */
const MAX_BALANCE_NANOS: number = toNanos(5_000_000);

export interface Balance {
  readonly team?: string | null;
  readonly user?: string | null;
  readonly availableNanos: number;
  readonly reservedNanos: number;
}

@Injectable()
@Extends(TEAM_CONTENTS)
export class BalancesService implements TeamContent {
  readonly contentName: string = 'a balance';

  constructor(
    private readonly database: Database,
    private readonly users: UsersService,
  ) {}

  isHeldIn(reader: Reader, namespaceId: number): Promise<boolean> {
    return reader.existsBy(BalanceEntity, { namespaceId, availableNanos: MoreThan(0) });
  }

  async of(namespaceId: number, reader: Reader = this.database.read): Promise<Balance> {
    const balance: Balance | undefined = await balances(reader).where({ namespaceId }).getRawOne();
    return balance ?? { availableNanos: 0, reservedNanos: 0 };
  }

  async list({ offset, limit }: PageQuery): Promise<Page<Balance>> {
    const held: SelectQueryBuilder<BalanceEntity> = balances(this.database.read)
      .where('team.id IS NOT NULL OR holder.id IS NOT NULL')
      .orderBy('balance.namespaceId');
    return { total: await held.getCount(), items: await held.offset(offset).limit(limit).getRawMany() };
  }

  async ledger(namespaceId: number, query: CursorQuery): Promise<CursorPage<LedgerEntryEntity>> {
    const entries: LedgerEntryEntity[] = await this.database.read.find(LedgerEntryEntity, {
      where: { namespaceId, id: query.older },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    return cursorPageOf(entries, query);
  }

  /** With an `idempotencyKey`, sending it again adds nothing. */
  async topUp(admin: User, { amount, note, ...holder }: TopUpDto, idempotencyKey?: string): Promise<Balance> {
    const namespaceId: number = await this.namespaceOf(holder);
    const amountNanos: number = toNanos(amount);
    if (amountNanos === 0) throw InvalidInput.at(['amount'], 'must be at least a billionth of a dollar');

    return this.database.write(async (transaction) => {
      await lockNamespace(transaction, namespaceId);
      if (idempotencyKey !== undefined && (await isRepeat(transaction, idempotencyKey, namespaceId, amountNanos))) {
        return this.of(namespaceId, transaction);
      }
      const { affected } = await transaction.increment(BalanceEntity, { namespaceId }, 'availableNanos', amountNanos);
      if (affected === 0) await transaction.insert(BalanceEntity, { namespaceId, availableNanos: amountNanos });
      const balance: Balance = await this.of(namespaceId, transaction);
      if (amountNanos < 0 && balance.availableNanos < 0)
        throw InvalidInput.at(['amount'], 'takes back more than is available');
      if (balance.availableNanos > MAX_BALANCE_NANOS) {
        throw InvalidInput.at(['amount'], `would take the balance past ${toDollars(MAX_BALANCE_NANOS)} dollars`);
      }
      await transaction.insert(LedgerEntryEntity, {
        namespaceId,
        kind: 'top_up',
        amountNanos,
        userId: admin.id,
        note,
        createdAt: new Date(),
      });
      const subject: AuditSubject = { namespaceId, kind: 'Balance', name: (balance.team ?? balance.user)! };
      await audit(transaction, admin, 'topped_up', subject, { amount: toDollars(amountNanos) });
      return balance;
    });
  }

  private async namespaceOf({ team, user }: Pick<TopUpDto, 'team' | 'user'>): Promise<number> {
    if ((team === undefined) === (user === undefined))
      throw InvalidInput.at([], 'must name a team or a user, and not both');
    const id: number | undefined =
      user === undefined
        ? (await this.database.read.findOneBy(TeamEntity, { name: team }))?.id
        : (await this.users.findByName(user))?.namespaceId;
    if (id === undefined) throw InvalidInput.at([user === undefined ? 'team' : 'user'], 'does not exist');
    return id;
  }
}

/** One statement, so that money which is being reserved or given back is counted once. */
function balances(reader: Reader): SelectQueryBuilder<BalanceEntity> {
  return reader
    .createQueryBuilder(BalanceEntity, 'balance')
    .leftJoin(TeamEntity, 'team', 'team.id = balance.namespaceId')
    .leftJoin(UserEntity, 'holder', 'holder.namespaceId = balance.namespaceId')
    .select('balance.availableNanos', 'availableNanos')
    .addSelect('team.name', 'team')
    .addSelect('holder.userName', 'user')
    .addSelect(
      (held) =>
        held
          .select('CAST(COALESCE(SUM(held.heldNanos), 0) AS SIGNED)')
          .from(ReservationEntity, 'held')
          .where('held.namespaceId = balance.namespace_id'),
      'reservedNanos',
    );
}

/** Keeps the key if it is new. */
async function isRepeat(
  transaction: Transaction,
  key: string,
  namespaceId: number,
  amountNanos: number,
): Promise<boolean> {
  const keyHash: string = hash('sha256', key);
  const reused = (): ApiError => conflict('This Idempotency-Key was used for a top-up of another balance or amount');
  const earlier: TopUpKeyEntity | null = await transaction.findOneBy(TopUpKeyEntity, { keyHash });
  if (earlier?.namespaceId === namespaceId && earlier.amountNanos === amountNanos) return true;
  await transaction.insert(TopUpKeyEntity, { keyHash, namespaceId, amountNanos }).catch((error: unknown) => {
    throw isDuplicateKey(error) ? reused() : error;
  });
  return false;
}
