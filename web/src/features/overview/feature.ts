import { LayoutDashboard } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const overview: Feature = {
  path: '/overview',
  label: { en: 'Overview', zh: '概览' },
  icon: LayoutDashboard,
  isOpenTo: ({ can }) => can('read'),
  routes: [page('/overview', () => import('./overview-page'), 'OverviewPage')],
};
