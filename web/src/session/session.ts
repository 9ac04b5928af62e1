import { type Context, createContext, use } from 'react';
import type { Action, TeamRole } from '../../../src/identity/teams/roles';
import type { Schemas } from '../api/client';

export const PERSONAL: string = 'default';

export interface Session {
  readonly user: Schemas['UserDto'];
  readonly isAdmin: boolean;
  readonly teams: readonly Schemas['GroupDto'][];
  /** The namespace that the pages show: `default`, or a team's name. */
  readonly namespace: string;
  readonly isTeam: boolean;
  readonly role: TeamRole;
  /** By the server's own table of roles. An action that it refuses is not offered. */
  readonly can: (action: Action) => boolean;
  readonly switchTo: (namespace: string, path: string) => void;
}

export const SessionContext: Context<Session | null> = createContext<Session | null>(null);

export function useSession(): Session {
  return use(SessionContext)!;
}

/** Its display name, and its own name too where that alone would be taken for another of `teams`. */
export function teamLabel({ name, display_name }: Schemas['GroupDto'], teams: Session['teams'] = []): string {
  if (!display_name || display_name === name) return name;
  const isAlike: boolean = teams.some((other) => other.name !== name && teamLabel(other) === display_name);
  return isAlike ? `${name} · ${display_name}` : display_name;
}
