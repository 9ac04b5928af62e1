import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createBrowserRouter, type DataRouter, Outlet } from 'react-router';
import { useLogin } from '../api/token';
import { FEATURES } from '../features/features';
import { Home } from '../features/overview/home';
import { type Account, useAccount } from '../session/account';
import { type Session, useSession } from '../session/session';
import { SessionProvider } from '../session/session-provider';
import { Loaded, Loading } from '../ui/loaded';
import { Crashed, NoAccess, NotFound } from './dead-ends';
import type { Feature } from './feature';
import { Shell } from './shell';
import { SignIn, SignInAgain } from './sign-in';

export const router: DataRouter = createBrowserRouter([
  {
    Component: Root,
    ErrorBoundary: Crashed,
    HydrateFallback: Loading,
    children: [
      { index: true, Component: Home },
      ...FEATURES.map((feature) => ({
        element: <Gate feature={feature} />,
        ErrorBoundary: Crashed,
        children: feature.routes,
      })),
      { path: '*', Component: NotFound },
    ],
  },
]);

/** Signing in has no address of its own, so a link still leads to its page afterwards. */
function Root(): ReactNode {
  return useLogin() === 'none' ? <SignIn /> : <SignedIn />;
}

function SignedIn(): ReactNode {
  const hasEnded: boolean = useLogin() === 'ended';
  const query: UseQueryResult<Account> = useAccount();
  if (hasEnded && query.data === undefined) return <SignIn />;
  return (
    <Loaded query={query}>
      {(account) => (
        <SessionProvider key={account.user.id} account={account}>
          <div inert={hasEnded}>
            <Shell />
          </div>
          {hasEnded && <SignInAgain userName={account.user.user_name} />}
        </SessionProvider>
      )}
    </Loaded>
  );
}

function Gate({ feature }: { feature: Feature }): ReactNode {
  const session: Session = useSession();
  return feature.isOpenTo?.(session) === false ? <NoAccess /> : <Outlet key={session.namespace} />;
}
