import type { SelectQueryBuilder } from 'typeorm';
import type { Reader, Transaction } from '../../platform/database/database.js';
import { ApiError, badRequest } from '../../platform/errors/api-error.js';
import { lockNamespace } from './namespace.entity.js';
import { TeamEntity, TeamMemberEntity } from './team.entity.js';
import { UserEntity } from './user.entity.js';

// A team always has an active Owner among its direct members. Whoever takes one away holds the team's lock, and whoever
// makes one holds the lock of that user's own namespace. A deactivation takes both.

const MAX_TEAMS_NAMED: number = 10;

/** The memberships, as `m`, of all active Owners. */
export function activeOwners(reader: Reader): SelectQueryBuilder<TeamMemberEntity> {
  return reader
    .createQueryBuilder(TeamMemberEntity, 'm')
    .innerJoin(UserEntity, 'u', 'u.id = m.userId AND u.isActive')
    .where("m.role = 'Owner'");
}

/** Call it before making a user an Owner. They then stay active until the transaction ends. */
export async function requireActive(transaction: Transaction, userId: number): Promise<void> {
  const { namespaceId, userName } = await transaction.findOneByOrFail(UserEntity, { id: userId });
  await lockNamespace(transaction, namespaceId);
  if (await transaction.existsBy(UserEntity, { id: userId, isActive: true })) return;
  throw badRequest(`User '${userName}' is deactivated, and cannot become an Owner`, 'user_deactivated');
}

/** Call it before a member stops being an Owner. */
export async function handOverTeam(transaction: Transaction, leaver: TeamMemberEntity): Promise<void> {
  if (leaver.role !== 'Owner' || (await passToNextOwner(transaction, leaver))) return;
  throw badRequest('The last Owner cannot leave or be demoted. Transfer ownership first', 'last_owner');
}

/** Call it before a user is deactivated, under the lock of their own namespace. */
export async function handOverTeams(transaction: Transaction, { id: userId, userName }: UserEntity): Promise<void> {
  const owned: TeamMemberEntity[] = await transaction.find(TeamMemberEntity, {
    where: { userId, role: 'Owner' },
    order: { teamId: 'ASC' },
  });
  const groups: string[] = [];
  for (const membership of owned) {
    await lockNamespace(transaction, membership.teamId);
    if (await passToNextOwner(transaction, membership)) continue;
    const team: TeamEntity | null = await transaction.findOneBy(TeamEntity, { id: membership.teamId });
    if (team !== null) groups.push(team.name);
  }
  if (groups.length === 0) return;

  const more: string = groups.length > MAX_TEAMS_NAMED ? ` and ${groups.length - MAX_TEAMS_NAMED} more` : '';
  const named: string = groups
    .slice(0, MAX_TEAMS_NAMED)
    .map((name) => `'${name}'`)
    .join(', ');
  const message: string = `User '${userName}' is the only active Owner of ${named}${more}. Name another Owner first`;
  throw new ApiError(400, 'invalid_request', message, { subcode: 'only_owner_of_teams', details: { groups } });
}

/** False if the team has no other active Owner. */
async function passToNextOwner(transaction: Transaction, { teamId, userId }: TeamMemberEntity): Promise<boolean> {
  const next: TeamMemberEntity | null = await activeOwners(transaction)
    .andWhere('m.teamId = :teamId AND m.userId <> :userId', { teamId, userId })
    .orderBy('m.id')
    .limit(1)
    .getOne();
  if (next === null) return false;
  await transaction.update(TeamEntity, { id: teamId, ownerUserId: userId }, { ownerUserId: next.userId });
  return true;
}
