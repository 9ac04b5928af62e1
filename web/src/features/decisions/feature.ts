import { Scale } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const decisions: Feature = {
  path: '/decisions',
  label: { en: 'Decisions', zh: '决策' },
  icon: Scale,
  isOpenTo: ({ can }) => can('read'),
  routes: [
    page('/decisions', () => import('./decisions-page'), 'DecisionsPage'),
    page('/new/decision', () => import('./new-decision-page'), 'NewDecisionPage'),
    page('/new/starter', () => import('./starters'), 'StartersPage'),
    page('/decisions/:name', () => import('./decision-page'), 'DecisionPage', [
      page('', () => import('./editor-tab'), 'EditorTab'),
      page('versions', () => import('./versions-tab'), 'VersionsTab'),
      page('use', () => import('./use-tab'), 'UseTab'),
    ]),
  ],
};
