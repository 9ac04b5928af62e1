import { AppWindow } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const apps: Feature = {
  path: '/apps',
  label: { en: 'Apps', zh: '应用' },
  icon: AppWindow,
  isOpenTo: ({ can }) => can('read'),
  routes: [
    page('/apps', () => import('./apps-page'), 'AppsPage'),
    page('/apps/calls', () => import('./calls-page'), 'CallsPage'),
    page('/apps/calls/:id', () => import('./call-page'), 'CallPage'),
    page('/apps/questions', () => import('./questions-page'), 'QuestionsPage'),
    page('/apps/questions/:id', () => import('./question-page'), 'QuestionPage'),
  ],
};
