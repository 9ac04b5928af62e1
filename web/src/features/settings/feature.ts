import { Settings } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const settings: Feature = {
  path: '/settings',
  label: { en: 'Settings', zh: '设置' },
  icon: Settings,
  routes: [
    page('/settings', () => import('./settings-page'), 'SettingsPage', [
      page('', () => import('./teams'), 'Teams'),
      page('provider-keys', () => import('./provider-keys'), 'ProviderKeys'),
      page('usage', () => import('./usage'), 'Usage'),
      page('retention', () => import('./retention'), 'Retention'),
      page('audit', () => import('../audit/audit-log'), 'NamespaceAuditLog'),
      page('api-keys', () => import('./api-keys'), 'ApiKeys'),
      page('password', () => import('./password'), 'Password'),
    ]),
  ],
};
