import { Injectable } from '@nestjs/common';
import { In, Not } from 'typeorm';
import type { AuditAction } from '../../platform/audit/audit-entry.entity.js';
import { audit } from '../../platform/audit/audit.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { insertRow, updateRow } from '../../platform/database/rows.js';
import { badRequest, notFound } from '../../platform/errors/api-error.js';
import type { TeamRole } from './roles.js';
import { TeamEntity, TeamMemberEntity } from './team.entity.js';
import { TeamsService } from './teams.service.js';
import { type User, UserEntity } from './user.entity.js';

const MAX_MEMBERS: number = 10_000;

export interface MemberView {
  readonly member: TeamMemberEntity;
  readonly teamName: string;
  readonly userName: string;
  readonly invitedByUserName: string | null;
}

@Injectable()
export class MembersService {
  constructor(
    private readonly database: Database,
    private readonly teams: TeamsService,
  ) {}

  async list(user: User, teamName: string): Promise<MemberView[]> {
    const { team } = await this.teams.get(user, teamName);
    const members: TeamMemberEntity[] = await this.database.read.find(TeamMemberEntity, {
      where: { teamId: team.id },
      order: { id: 'ASC' },
    });
    return this.views(teamName, members);
  }

  /** Only the team's Owner learns whether `who` exists. */
  async add(
    user: User,
    teamName: string,
    who: { id: number } | { userName: string },
    role: TeamRole,
  ): Promise<MemberView> {
    const added: TeamMemberEntity = await this.teams.change(user, teamName, 'administer', async (transaction, team) => {
      const joiner: UserEntity | null = await transaction.findOneBy(UserEntity, { ...who, isActive: true });
      if (joiner === null) throw notFound('User not found');
      const membership: Pick<TeamMemberEntity, 'teamId' | 'userId'> = { teamId: team.id, userId: joiner.id };
      if (await transaction.existsBy(TeamMemberEntity, membership)) {
        throw badRequest(`User '${joiner.userName}' is already a member`);
      }
      if ((await transaction.countBy(TeamMemberEntity, { teamId: team.id })) >= MAX_MEMBERS) {
        throw badRequest(`A group may have at most ${MAX_MEMBERS} members`);
      }
      await auditRole(transaction, user, membership, role);
      const now: Date = new Date();
      return insertRow(transaction, TeamMemberEntity, {
        ...membership,
        role,
        invitedByUserId: user.id,
        createdAt: now,
        updatedAt: now,
      });
    });
    return (await this.views(teamName, [added]))[0]!;
  }

  async setRole(user: User, teamName: string, userId: number, role: TeamRole): Promise<MemberView> {
    const changed: TeamMemberEntity = await this.teams.change(
      user,
      teamName,
      'administer',
      async (transaction, team) => {
        const member: TeamMemberEntity = await memberOf(transaction, team, userId);
        if (role !== 'Owner') await handOverOwnership(transaction, team, member);
        await auditRole(transaction, user, member, role);
        return updateRow(transaction, TeamMemberEntity, member, { role, updatedAt: new Date() });
      },
    );
    return (await this.views(teamName, [changed]))[0]!;
  }

  remove(user: User, teamName: string, userId: number): Promise<void> {
    return this.teams.change(user, teamName, userId === user.id ? 'use' : 'administer', async (transaction, team) => {
      const member: TeamMemberEntity = await memberOf(transaction, team, userId);
      await handOverOwnership(transaction, team, member);
      await transaction.delete(TeamMemberEntity, member.id);
      await auditRole(transaction, user, member, undefined);
    });
  }

  /** The caller stays on as a Maintainer. */
  transferOwnership(user: User, teamName: string, newOwnerId: number): Promise<void> {
    return this.teams.change(user, teamName, 'administer', async (transaction, team) => {
      const successor: TeamMemberEntity = await memberOf(transaction, team, newOwnerId);
      const updatedAt: Date = new Date();
      // An Owner by way of a team above has no row here.
      const own: TeamMemberEntity | null = await transaction.findOneBy(TeamMemberEntity, {
        teamId: team.id,
        userId: user.id,
      });
      if (own !== null && own.id !== successor.id) {
        await transaction.update(TeamMemberEntity, own.id, { role: 'Maintainer', updatedAt });
        await auditRole(transaction, user, own, 'Maintainer');
      }
      await auditRole(transaction, user, successor, 'Owner');
      await transaction.update(TeamMemberEntity, successor.id, { role: 'Owner', updatedAt });
      await transaction.update(TeamEntity, team.id, { ownerUserId: newOwnerId, updatedAt });
    });
  }

  private async views(teamName: string, members: TeamMemberEntity[]): Promise<MemberView[]> {
    const ids: Set<number> = new Set(
      members.flatMap(({ userId, invitedByUserId }) => [userId, invitedByUserId ?? userId]),
    );
    const users: UserEntity[] = await this.database.read.findBy(UserEntity, { id: In([...ids]) });
    const names: Map<number | null, string> = new Map(users.map(({ id, userName }) => [id, userName]));
    return members.map((member) => ({
      member,
      teamName,
      userName: names.get(member.userId)!,
      invitedByUserName: names.get(member.invitedByUserId) ?? null,
    }));
  }
}

async function memberOf(transaction: Transaction, team: TeamEntity, userId: number): Promise<TeamMemberEntity> {
  const member: TeamMemberEntity | null = await transaction.findOneBy(TeamMemberEntity, { teamId: team.id, userId });
  if (member === null) throw notFound(`That user is not a direct member of '${team.name}'`);
  return member;
}

/** Called before a member stops being an Owner: a team always keeps one. */
async function handOverOwnership(transaction: Transaction, team: TeamEntity, leaver: TeamMemberEntity): Promise<void> {
  if (leaver.role !== 'Owner') return;
  const successor: TeamMemberEntity | null = await transaction.findOne(TeamMemberEntity, {
    where: { teamId: team.id, role: 'Owner', id: Not(leaver.id) },
    order: { id: 'ASC' },
  });
  if (successor === null) throw badRequest('The last Owner cannot leave or be demoted. Transfer ownership first');
  if (team.ownerUserId === leaver.userId)
    await transaction.update(TeamEntity, team.id, { ownerUserId: successor.userId });
}

/** A member who had no role has joined, and one who gets none has left. */
async function auditRole(
  transaction: Transaction,
  user: User,
  { teamId, userId, role: was }: Pick<TeamMemberEntity, 'teamId' | 'userId'> & { role?: TeamRole },
  role: TeamRole | undefined,
): Promise<void> {
  const { userName: name } = await transaction.findOneByOrFail(UserEntity, { id: userId });
  const action: AuditAction = was === undefined ? 'created' : role === undefined ? 'deleted' : 'updated';
  await audit(transaction, user, action, { namespaceId: teamId, kind: 'Member', name }, { role, was });
}
