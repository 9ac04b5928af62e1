export type TeamRole = 'Owner' | 'Maintainer' | 'Developer' | 'Reporter' | 'RestrictedAnalyst';

/** From most rights to fewest. */
export const TEAM_ROLES: readonly TeamRole[] = ['Owner', 'Maintainer', 'Developer', 'Reporter', 'RestrictedAnalyst'];

export type Action = 'use' | 'read' | 'update' | 'create' | 'delete' | 'administer';

export const LOWEST_ROLE: Readonly<Record<Action, TeamRole>> = {
  use: 'RestrictedAnalyst',
  read: 'Reporter',
  update: 'Developer',
  create: 'Maintainer',
  delete: 'Maintainer',
  administer: 'Owner',
};

export function roleAllows(role: TeamRole, action: Action): boolean {
  return TEAM_ROLES.indexOf(role) <= TEAM_ROLES.indexOf(LOWEST_ROLE[action]);
}
