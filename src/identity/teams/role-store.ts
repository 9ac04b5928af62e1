import { Injectable } from '@nestjs/common';
import type { Reader } from '../../platform/database/database.js';
import type { TeamRole } from './roles.js';

/** A team, with the role that a user has in it directly or through the nearest team above. */
interface RoleInTeam {
  readonly id: number;
  readonly name: string;
  readonly kind: 'group';
  readonly role: TeamRole;
}

const ROLES_OF_USER: string = `
  SELECT t.id, t.name, 'group' AS kind, m.role FROM teams t
  JOIN team_ancestors a ON a.team_id = t.id
  JOIN team_members m ON m.team_id = a.ancestor_id AND m.user_id = ?`;

/** Every request to a team reads a role, so this is plain SQL. `bench/stores.mjs` measures what that saves. */
@Injectable()
export class RoleStore {
  async inTeam(
    reader: Reader,
    userId: number,
    by: 'id' | 'name',
    value: string | number,
  ): Promise<RoleInTeam | undefined> {
    const sql: string = `${ROLES_OF_USER} WHERE t.${by} = ? ORDER BY a.distance LIMIT 1`;
    return (await reader.query<RoleInTeam[]>(sql, [userId, value]))[0];
  }

  async inAllTeams(reader: Reader, userId: number): Promise<RoleInTeam[]> {
    const nearestLast: RoleInTeam[] = await reader.query(`${ROLES_OF_USER} ORDER BY a.distance DESC`, [userId]);
    return [...new Map(nearestLast.map((team) => [team.id, team])).values()];
  }
}
