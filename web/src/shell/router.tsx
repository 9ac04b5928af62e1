import type { ReactNode } from 'react';
import { createBrowserRouter, type DataRouter, Navigate, Outlet } from 'react-router';
import { useToken } from '../api/token';
import { FEATURES } from '../features/features';
import { type Session, useSession } from '../session/session';
import { SessionProvider } from '../session/session-provider';
import { Loading } from '../ui/loaded';
import { Crashed, NoAccess, NotFound } from './dead-ends';
import type { Feature } from './feature';
import { Shell } from './shell';
import { SignIn } from './sign-in';

export const router: DataRouter = createBrowserRouter([
  {
    Component: Root,
    ErrorBoundary: Crashed,
    HydrateFallback: Loading,
    children: [
      { index: true, element: <Navigate to="/playground" replace /> },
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
  const token: string | null = useToken();
  if (token === null) return <SignIn />;
  return (
    <SessionProvider key={token}>
      <Shell />
    </SessionProvider>
  );
}

function Gate({ feature }: { feature: Feature }): ReactNode {
  const session: Session = useSession();
  return feature.isOpenTo?.(session) === false ? <NoAccess /> : <Outlet key={session.namespace} />;
}
