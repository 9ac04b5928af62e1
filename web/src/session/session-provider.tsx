import { type ReactNode, useEffect } from 'react';
import { type NavigateFunction, useLocation, useNavigate } from 'react-router';
import { roleAllows, type TeamRole } from '../../../src/identity/teams/roles';
import type { Schemas } from '../api/client';
import { refreshAccount } from '../api/queries';
import { type Account, useAccountChanges } from './account';
import { PERSONAL, type Session, SessionContext } from './session';

const REMEMBERED: string = 'verdict.namespace';

/** The namespace that a link asks for, if it names one. */
export function useAskedNamespace(): string | null {
  return new URLSearchParams(useLocation().search).get('namespace');
}

export function SessionProvider({ account, children }: { account: Account; children: ReactNode }): ReactNode {
  const { user, teams } = account;
  const navigate: NavigateFunction = useNavigate();
  const { key: visit } = useLocation();
  // Each tab keeps its own, and a new tab starts with the last one used.
  const wanted: string | null =
    useAskedNamespace() ?? sessionStorage.getItem(REMEMBERED) ?? localStorage.getItem(REMEMBERED);
  const team: Schemas['GroupDto'] | undefined = teams.find(({ name }) => name === wanted);
  const namespace: string = team?.name ?? PERSONAL;
  const role: TeamRole = team?.my_role ?? 'Owner';
  const hasChoice: boolean = teams.length > 0;

  useAccountChanges(account);
  useEffect(() => void refreshAccount(), [visit]);
  useEffect(() => {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(REMEMBERED, namespace);
    if (!hasChoice) return;
    // Written into the address, so that a copied link opens the same page for a teammate.
    const address: URL = new URL(location.href);
    address.searchParams.set('namespace', namespace);
    history.replaceState(history.state, '', address);
  }, [namespace, hasChoice, visit]);

  const session: Session = {
    user,
    isAdmin: user.role === 'admin',
    teams,
    namespace,
    isTeam: team !== undefined,
    role,
    can: (action) => roleAllows(role, action),
    switchTo: (name, path) => void navigate(`${path}?${new URLSearchParams({ namespace: name }).toString()}`),
  };
  return <SessionContext value={session}>{children}</SessionContext>;
}
