import { Split } from 'lucide-react';
import { type Feature, page } from '../../shell/feature';

export const routing: Feature = {
  path: '/routing',
  label: { en: 'Routing', zh: '路由' },
  icon: Split,
  isOpenTo: ({ can }) => can('read'),
  routes: [
    page('/routing', () => import('./bindings-page'), 'BindingsPage'),
    page('/routing/bindings/:name', () => import('./editor/binding-page'), 'BindingPage'),
    page('/new/binding', () => import('./editor/binding-page'), 'NewBindingPage'),
    page('/routing/connectors', () => import('./connectors-page'), 'ConnectorsPage'),
    page('/routing/agents', () => import('./agents-page'), 'AgentsPage'),
    page('/routing/events', () => import('./events-page'), 'EventsPage'),
    page('/routing/events/:id', () => import('./story/story-page'), 'StoryPage'),
    page('/routing/held', () => import('./held/held-page'), 'HeldPage'),
    page('/routing/deliveries', () => import('./deliveries-page'), 'DeliveriesPage'),
  ],
};
