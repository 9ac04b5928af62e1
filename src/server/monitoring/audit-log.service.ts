import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { TeamEntity } from '../../identity/teams/team.entity.js';
import { UserEntity } from '../../identity/teams/user.entity.js';
import { AuditEntryEntity } from '../../platform/audit/audit-entry.entity.js';
import { Database } from '../../platform/database/database.js';
import { type CursorPage, cursorPageOf } from '../../platform/validation/cursor.js';
import type { AuditEntryDto, AuditQuery } from './audit.dto.js';

type Holder = Pick<AuditEntryDto, 'team' | 'user'>;

@Injectable()
export class AuditLogService {
  constructor(private readonly database: Database) {}

  /** Of one namespace, or of all. */
  async list(query: AuditQuery, namespaceId?: number): Promise<CursorPage<AuditEntryDto>> {
    const { kind, name, actor } = query;
    const filters: [string, unknown][] = Object.entries({ namespaceId, kind, name, actor });
    const rows: AuditEntryEntity[] = await this.database.read.find(AuditEntryEntity, {
      where: { id: query.older, ...Object.fromEntries(filters.filter(([, value]) => value !== undefined)) },
      order: { id: 'DESC' },
      take: query.limit + 1,
    });
    const { items, nextCursor } = cursorPageOf(rows, query);
    const holders: Map<number, Holder> = await this.holdersOf(items.map((entry) => entry.namespaceId));
    return { items: items.map((entry) => toAuditEntryDto(entry, holders.get(entry.namespaceId))), nextCursor };
  }

  private async holdersOf(namespaceIds: number[]): Promise<Map<number, Holder>> {
    const teams: TeamEntity[] = await this.database.read.findBy(TeamEntity, { id: In(namespaceIds) });
    const users: UserEntity[] = await this.database.read.findBy(UserEntity, { namespaceId: In(namespaceIds) });
    return new Map<number, Holder>([
      ...teams.map(({ id, name }): [number, Holder] => [id, { team: name }]),
      ...users.map(({ namespaceId, userName }): [number, Holder] => [namespaceId, { user: userName }]),
    ]);
  }
}

function toAuditEntryDto(entry: AuditEntryEntity, holder: Holder = {}): AuditEntryDto {
  const { id, createdAt: at, actor, actorId, action, kind, name, details, namespaceId } = entry;
  return { id, at, actor, actorId, action, kind, name, details, namespaceId, ...holder };
}
