import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { type NavigateFunction, useLocation, useNavigate } from 'react-router';
import { roleAllows, type TeamRole } from '../../../src/identity/teams/roles';
import { allPages, api, dataOf, type Schemas } from '../api/client';
import { Loaded } from '../ui/loaded';
import { PERSONAL, type Session, SessionContext } from './session';

const REMEMBERED: string = 'verdict.namespace';

type Account = Pick<Session, 'user' | 'teams'>;

export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const account: UseQueryResult<Account> = useQuery({ queryKey: ['account'], queryFn: loadAccount });
  return <Loaded query={account}>{(loaded) => <InNamespace {...loaded}>{children}</InNamespace>}</Loaded>;
}

/** The namespace that a link asks for, if it names one. */
export function useAskedNamespace(): string | null {
  return new URLSearchParams(useLocation().search).get('namespace');
}

async function loadAccount(): Promise<Account> {
  const [user, teams] = await Promise.all([
    dataOf(api.GET('/api/users/me')),
    allPages((page) => api.GET('/api/groups', { params: { query: { page, limit: 100 } } })),
  ]);
  return { user, teams };
}

function InNamespace({ user, teams, children }: Account & { children: ReactNode }): ReactNode {
  const navigate: NavigateFunction = useNavigate();
  const { key: visit } = useLocation();
  // Each tab keeps its own, and a new tab starts with the last one used.
  const wanted: string | null =
    useAskedNamespace() ?? sessionStorage.getItem(REMEMBERED) ?? localStorage.getItem(REMEMBERED);
  const team: Schemas['GroupDto'] | undefined = teams.find(({ name }) => name === wanted);
  const namespace: string = team?.name ?? PERSONAL;
  const role: TeamRole = team?.my_role ?? 'Owner';
  const hasChoice: boolean = teams.length > 0;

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
