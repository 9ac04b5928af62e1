import { ListChecks } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const evaluations: Feature = {
  path: '/evaluations',
  label: { en: 'Evaluations', zh: '评估' },
  icon: ListChecks,
  isOpenTo: ({ can }) => can('read'),
  routes: [
    page('/evaluations', () => import('./evaluations-page'), 'EvaluationsPage'),
    page('/evaluations/:id', () => import('./evaluation-page'), 'EvaluationPage'),
  ],
};
