import type { ReactNode } from 'react';
import { Outlet } from 'react-router';
import { useSession } from '../../session/session';
import { Page, type PageLink } from '../../ui/page';
import { useWords, type Words } from './words';

export function SettingsPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const ofNamespace: PageLink[] = [
    { to: '/settings/provider-keys', label: t.providerKeys },
    { to: '/settings/usage', label: t.usage },
    { to: '/settings/retention', label: t.retention },
  ];
  const tabs: PageLink[] = [
    { to: '/settings', label: t.teams },
    ...(can('read') ? ofNamespace : []),
    ...(can('administer') ? [{ to: '/settings/audit', label: t.auditLog }] : []),
    { to: '/settings/api-keys', label: t.apiKeys },
    { to: '/settings/password', label: t.password },
  ];
  return (
    <Page title={t.title} tabs={tabs}>
      <Outlet />
    </Page>
  );
}
