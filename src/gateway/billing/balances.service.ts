import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { lockNamespace } from '../../identity/teams/namespace.entity.js';
import { TEAM_CONTENTS, type TeamContent } from '../../identity/teams/team-contents.js';
import { TeamEntity } from '../../identity/teams/team.entity.js';
import type { User } from '../../identity/teams/user.entity.js';
import { UsersService } from '../../identity/teams/users.service.js';
import { audit, type Subject } from '../../platform/audit/audit.js';
import { Database, type Reader } from '../../platform/database/database.js';
import { InvalidInput } from '../../platform/errors/invalid-input.js';
import { Extends } from '../../platform/extensions.js';
import { type CursorPage, cursorPageOf, type CursorQuery } from '../../platform/validation/cursor.js';
import type { Page, PageQuery } from '../../platform/validation/paging.js';
import type { TopUpDto } from './balance.dto.js';
import { BalanceEntity, LedgerEntryEntity } from './ledger.entity.js';
import { toDollars, toNanos } from './price.js';

/** Far enough under 2^53 that every sum stays exact. */
const MAX_BALANCE_NANOS: number = toNanos(5_000_000);

const BALANCES: string = `
  SELECT b.available_nanos AS availableNanos, t.name AS team, u.user_name AS user,
    (SELECT COALESCE(SUM(r.held_nanos), 0) FROM reservations r WHERE r.namespace_id = b.namespace_id) AS reservedNanos
  FROM balances b LEFT JOIN teams t ON t.id = b.namespace_id LEFT JOIN users u ON u.namespace_id = b.namespace_id`;
const HAS_HOLDER: string = 'WHERE t.id IS NOT NULL OR u.id IS NOT NULL';

export interface Balance {
  readonly team?: string | null;
  readonly user?: string | null;
  readonly availableNanos: number;
  /** MySQL gives a sum as text. */
  readonly reservedNanos: number | string;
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
    const [balance] = await reader.query<Balance[]>(`${BALANCES} WHERE b.namespace_id = ?`, [namespaceId]);
    return balance ?? { availableNanos: 0, reservedNanos: 0 };
  }

  async list({ offset, limit }: PageQuery): Promise<Page<Balance>> {
    const [counted] = await this.database.query<{ total: number }>(
      `SELECT COUNT(*) AS total FROM (${BALANCES} ${HAS_HOLDER}) b`,
    );
    const sql: string = `${BALANCES} ${HAS_HOLDER} ORDER BY b.namespace_id LIMIT ? OFFSET ?`;
    return { total: counted!.total, items: await this.database.query(sql, [limit, offset]) };
  }

  async ledger(namespaceId: number, query: CursorQuery): Promise<CursorPage<LedgerEntryEntity>> {
    const entries: LedgerEntryEntity[] = await this.database.read.find(LedgerEntryEntity, {
      where: { namespaceId, id: query.older },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    return cursorPageOf(entries, query);
  }

  async topUp(admin: User, { amount, note, ...holder }: TopUpDto): Promise<Balance> {
    const namespaceId: number = await this.namespaceOf(holder);
    const amountNanos: number = toNanos(amount);
    if (amountNanos === 0) throw InvalidInput.at(['amount'], 'must be at least a billionth of a dollar');

    return this.database.write(async (transaction) => {
      await lockNamespace(transaction, namespaceId);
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
      const subject: Subject = { namespaceId, kind: 'Balance', name: (balance.team ?? balance.user)! };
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
