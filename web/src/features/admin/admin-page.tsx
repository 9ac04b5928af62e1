import type { ReactNode } from 'react';
import { Outlet } from 'react-router';
import { Page } from '../../ui/page';
import { useWords, type Words } from './words';

export function AdminPage(): ReactNode {
  const t: Words = useWords();
  return (
    <Page
      title={t.title}
      description={t.intro}
      tabs={[
        { to: '/admin', label: t.publicModels },
        { to: '/admin/users', label: t.users },
        { to: '/admin/owners', label: t.teamOwners },
        { to: '/admin/balances', label: t.balances },
        { to: '/admin/costs', label: t.costs },
        { to: '/admin/audit', label: t.auditLog },
      ]}
    >
      <Outlet />
    </Page>
  );
}
