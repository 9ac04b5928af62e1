import { Play } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const playground: Feature = {
  path: '/playground',
  label: { en: 'Playground', zh: '试验场' },
  icon: Play,
  routes: [page('/playground', () => import('./playground-page'), 'PlaygroundPage')],
};
