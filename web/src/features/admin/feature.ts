import { ShieldCheck } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const admin: Feature = {
  path: '/admin',
  label: { en: 'Admin', zh: '管理' },
  icon: ShieldCheck,
  isOpenTo: ({ isAdmin }) => isAdmin,
  routes: [
    page('/admin', () => import('./admin-page'), 'AdminPage', [
      page('', () => import('./public-models'), 'PublicModels'),
      page('users', () => import('./users'), 'Users'),
      page('owners', () => import('./team-owners'), 'TeamOwners'),
      page('audit', () => import('../audit/audit-log'), 'ServerAuditLog'),
      page('balances', () => import('./balances'), 'Balances'),
      page('costs', () => import('./costs'), 'Costs'),
    ]),
    page('/admin/publish', () => import('./public-model-page'), 'PublishPage'),
    page('/admin/models/:id', () => import('./public-model-page'), 'PublicModelPage'),
  ],
};
