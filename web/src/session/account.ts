import { usePrevious } from '@mantine/hooks';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { allPages, api, dataOf } from '../api/client';
import { ACCOUNT, isAccount, queryClient, refresh } from '../api/queries';
import { type CommonWords, useCommonWords } from '../language/words';
import { notify } from '../ui/action';
import { type Session, teamLabel } from './session';

/** How soon a page that is left alone learns of a new role. Any refusal, and any move to another page, asks at once. */
const ASK_EVERY_MS: number = 15_000;

export type Account = Pick<Session, 'user' | 'teams'>;

export function useAccount(): UseQueryResult<Account> {
  return useQuery({ queryKey: ACCOUNT, queryFn: loadAccount, refetchInterval: ASK_EVERY_MS });
}

async function loadAccount(): Promise<Account> {
  const [user, teams] = await Promise.all([
    dataOf(api.GET('/api/users/me')),
    allPages((page) => api.GET('/api/groups', { params: { query: { page, limit: 100 } } })),
  ]);
  const before: Account | undefined = queryClient.getQueryData(ACCOUNT);
  // Someone else has signed in, in another tab.
  if (before && before.user.id !== user.id) queryClient.removeQueries({ predicate: (query) => !isAccount(query) });
  return { user, teams };
}

/** Says when a team is lost or a role has changed, and forgets what was read under the old one. */
export function useAccountChanges(account: Account): void {
  const t: CommonWords = useCommonWords();
  const before: Account | undefined = usePrevious(account);
  const report = useEffectEvent((now: Account): void => {
    const changes: string[] = (before?.teams ?? []).flatMap((team) => {
      const role: Session['role'] | undefined = now.teams.find(({ id }) => id === team.id)?.my_role;
      if (role === team.my_role) return [];
      return role === undefined ? t.leftTeam(teamLabel(team)) : t.roleChanged(teamLabel(team), t.roles[role]);
    });
    if (changes.length === 0) return;
    for (const change of changes) notify(change, 'yellow');
    queryClient.removeQueries({ type: 'inactive' });
    void refresh();
  });
  useEffect(() => report(account), [account]);
}
