import { Boxes } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const models: Feature = {
  path: '/models',
  label: { en: 'Models', zh: '模型' },
  icon: Boxes,
  routes: [
    page('/models', () => import('./models-page'), 'ModelsPage'),
    page('/models/:name', () => import('./model-page'), 'ModelPage'),
    page('/new/model', () => import('./model-page'), 'NewModelPage'),
  ],
};
