import type { ReactNode } from 'react';
import { Page } from '../../ui/page';
import { useWords, type Words } from './words';

export function RoutingPage({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactNode {
  const t: Words = useWords();
  return (
    <Page
      title={t.title}
      description={t.subtitle}
      actions={actions}
      tabs={[
        { to: '/routing', label: t.bindings },
        { to: '/routing/connectors', label: t.connectors },
        { to: '/routing/agents', label: t.agents },
        { to: '/routing/events', label: t.events },
        { to: '/routing/held', label: t.heldTab },
        { to: '/routing/deliveries', label: t.deliveries },
      ]}
    >
      {children}
    </Page>
  );
}
