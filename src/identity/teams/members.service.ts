import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import type { AuditAction } from '../../platform/audit/audit-entry.entity.js';
import { audit } from '../../platform/audit/audit.js';
import { Database, type Transaction } from '../../platform/database/database.js';
import { badRequest, conflict, notFound } from '../../platform/errors/api-error.js';
import type { Page, PageQuery } from '../../platform/validation/paging.js';
import type { SaveOptions } from '../../platform/validation/save-options.js';
import { type Departure, Departures, type Stop } from './departures.js';
import { lockNamespace } from './namespace.entity.js';
import { type Namespace, NamespacesService } from './namespaces.service.js';
import { activeOwners, handOverTeam, requireActive } from './owners.js';
import { type Action, roleAllows, type TeamRole } from './roles.js';
import { TeamEntity, TeamMemberEntity } from './team.entity.js';
import { TeamsService } from './teams.service.js';
import { type User, UserEntity } from './user.entity.js';

const MAX_MEMBERS: number = 10_000;

export interface MemberView {
  readonly member: TeamMemberEntity;
  readonly teamName: string;
  readonly userName: string;
  readonly isActive: boolean;
  readonly invitedByUserName: string | null;
}

/** What a removal stops: what the caller may see of it, and how much more there is. */
export interface VisibleStops {
  readonly stops: readonly Stop[];
  readonly hidden: number;
}

@Injectable()
export class MembersService {
  constructor(
    private readonly database: Database,
    private readonly teams: TeamsService,
    private readonly namespaces: NamespacesService,
    private readonly departures: Departures,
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
    const added: TeamMemberEntity = await this.teams.change(user, teamName, 'administer', async (transaction, team) =>
      insertMember(transaction, user, team, await activeUser(transaction, who), role),
    );
    return (await this.views(teamName, [added]))[0]!;
  }

  async setRole(user: User, teamName: string, userId: number, role: TeamRole): Promise<MemberView> {
    const changed: TeamMemberEntity = await this.teams.change(user, teamName, 'administer', async (transaction, team) =>
      changeRole(transaction, user, await memberOf(transaction, team, userId), role),
    );
    return (await this.views(teamName, [changed]))[0]!;
  }

  async remove(user: User, teamName: string, userId: number, options: SaveOptions): Promise<VisibleStops> {
    const readable: Map<number, Namespace> = new Map(
      (await this.namespaces.allOf(user)).filter(({ role }) => roleAllows(role, 'read')).map((each) => [each.id, each]),
    );
    const { stops: all } = await this.departures.carryOut((each) => this.depart(user, teamName, userId, each), options);
    const stops: Stop[] = all.filter(
      (stop) => readable.has(stop.namespace.id) && stop.isVisibleTo(user, readable.get(stop.namespace.id)!),
    );
    return { stops, hidden: all.length - stops.length };
  }

  /** The caller stays on as a Maintainer. */
  transferOwnership(user: User, teamName: string, newOwnerId: number): Promise<void> {
    return this.teams.change(user, teamName, 'administer', async (transaction, team) => {
      const successor: TeamMemberEntity = await memberOf(transaction, team, newOwnerId);
      await requireActive(transaction, newOwnerId);
      await transaction.update(TeamEntity, team.id, { ownerUserId: newOwnerId, updatedAt: new Date() });
      // An Owner by way of a team above has no row here.
      const own: TeamMemberEntity | null = await transaction.findOneBy(TeamMemberEntity, {
        teamId: team.id,
        userId: user.id,
      });
      if (own !== null && user.id !== newOwnerId) await storeRole(transaction, user, own, 'Maintainer');
      await storeRole(transaction, user, successor, 'Owner');
    });
  }

  /** An admin's one right in a team: to give it an Owner when it has none, or is about to lose its last. */
  async nameOwner(admin: User, teamName: string, userId: number): Promise<MemberView> {
    const owner: TeamMemberEntity = await this.database.write(async (transaction) => {
      const found: TeamEntity | null = await transaction.findOneBy(TeamEntity, { name: teamName });
      if (found !== null) await lockNamespace(transaction, found.id);
      const team: TeamEntity | null = found && (await transaction.findOneBy(TeamEntity, { id: found.id }));
      if (team?.name !== teamName) throw notFound('Group not found');
      const owners: number = await activeOwners(transaction).andWhere({ teamId: team.id }).getCount();
      if (owners > 1)
        throw conflict(`Group '${teamName}' has ${owners} active Owners, who manage its members`, 'team_has_owners');

      const named: UserEntity = await activeUser(transaction, { id: userId });
      if (owners === 0) await transaction.update(TeamEntity, team.id, { ownerUserId: userId });
      const member: TeamMemberEntity | null = await transaction.findOneBy(TeamMemberEntity, {
        teamId: team.id,
        userId,
      });
      return member === null
        ? insertMember(transaction, admin, team, named, 'Owner')
        : changeRole(transaction, admin, member, 'Owner');
    });
    return (await this.views(teamName, [owner]))[0]!;
  }

  /** The first release let a team's last Owner be deactivated. */
  async teamsWithoutOwner({ offset, limit }: PageQuery): Promise<Page<TeamEntity>> {
    const { read } = this.database;
    const [items, total] = await read
      .createQueryBuilder(TeamEntity, 't')
      .where(`NOT EXISTS (${activeOwners(read).andWhere('m.teamId = t.id').getQuery()})`)
      .orderBy('t.id')
      .offset(offset)
      .limit(limit)
      .getManyAndCount();
    return { total, items };
  }

  private depart(caller: User, teamName: string, userId: number, options: SaveOptions): Promise<Departure> {
    const work = async (transaction: Transaction, team: TeamEntity): Promise<Departure> => {
      const member: TeamMemberEntity = await memberOf(transaction, team, userId);
      const user: UserEntity = await transaction.findOneByOrFail(UserEntity, { id: userId });
      const before: Namespace[] = await this.namespaces.teamsOf(user, transaction);
      await handOverTeam(transaction, member);
      await transaction.delete(TeamMemberEntity, member.id);
      await auditRole(transaction, caller, member, undefined);
      // The teams below go with it, unless the user has another way into them.
      const kept: Set<number> = new Set((await this.namespaces.teamsOf(user, transaction)).map(({ id }) => id));
      return { user, lost: before.filter(({ id }) => !kept.has(id)) };
    };
    const needed: Action = userId === caller.id ? 'use' : 'administer';
    return this.teams.change(caller, teamName, needed, work, options);
  }

  private async views(teamName: string, members: TeamMemberEntity[]): Promise<MemberView[]> {
    const ids: Set<number> = new Set(
      members.flatMap(({ userId, invitedByUserId }) => [userId, invitedByUserId ?? userId]),
    );
    const users: UserEntity[] = await this.database.read.findBy(UserEntity, { id: In([...ids]) });
    const names: Map<number | null, string> = new Map(users.map(({ id, userName }) => [id, userName]));
    const active: Set<number> = new Set(users.filter(({ isActive }) => isActive).map(({ id }) => id));
    return members.map((member) => ({
      member,
      teamName,
      userName: names.get(member.userId)!,
      isActive: active.has(member.userId),
      invitedByUserName: names.get(member.invitedByUserId) ?? null,
    }));
  }
}

async function memberOf(transaction: Transaction, team: TeamEntity, userId: number): Promise<TeamMemberEntity> {
  const member: TeamMemberEntity | null = await transaction.findOneBy(TeamMemberEntity, { teamId: team.id, userId });
  if (member === null) throw notFound(`That user is not a direct member of '${team.name}'`);
  return member;
}

async function activeUser(transaction: Transaction, who: { id: number } | { userName: string }): Promise<UserEntity> {
  const user: UserEntity | null = await transaction.findOneBy(UserEntity, { ...who, isActive: true });
  if (user === null) throw notFound('User not found');
  return user;
}

async function insertMember(
  transaction: Transaction,
  inviter: User,
  team: TeamEntity,
  joiner: User,
  role: TeamRole,
): Promise<TeamMemberEntity> {
  const membership: Pick<TeamMemberEntity, 'teamId' | 'userId'> = { teamId: team.id, userId: joiner.id };
  if (await transaction.existsBy(TeamMemberEntity, membership)) {
    throw badRequest(`User '${joiner.userName}' is already a member`);
  }
  if ((await transaction.countBy(TeamMemberEntity, { teamId: team.id })) >= MAX_MEMBERS) {
    throw badRequest(`A group may have at most ${MAX_MEMBERS} members`);
  }
  if (role === 'Owner') await requireActive(transaction, joiner.id);
  await auditRole(transaction, inviter, membership, role);
  const now: Date = new Date();
  await transaction.insert(TeamMemberEntity, {
    ...membership,
    role,
    invitedByUserId: inviter.id,
    createdAt: now,
    updatedAt: now,
  });
  return transaction.findOneByOrFail(TeamMemberEntity, membership);
}

async function changeRole(
  transaction: Transaction,
  user: User,
  member: TeamMemberEntity,
  role: TeamRole,
): Promise<TeamMemberEntity> {
  await (role === 'Owner' ? requireActive(transaction, member.userId) : handOverTeam(transaction, member));
  return storeRole(transaction, user, member, role);
}

async function storeRole(
  transaction: Transaction,
  user: User,
  member: TeamMemberEntity,
  role: TeamRole,
): Promise<TeamMemberEntity> {
  await auditRole(transaction, user, member, role);
  await transaction.update(TeamMemberEntity, member.id, { role, updatedAt: new Date() });
  return transaction.findOneByOrFail(TeamMemberEntity, { id: member.id });
}

/** With no earlier role it records a member joining, and with no new role one leaving. */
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
