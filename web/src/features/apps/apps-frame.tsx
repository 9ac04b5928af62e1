import type { ReactNode } from 'react';
import { Page } from '../../ui/page';
import { useWords, type Words } from './words';
export function AppsFrame({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactNode {
  const t: Words = useWords();
  return (
    <Page
      title={t.title}
      description={t.subtitle}
      actions={actions}
      tabs={[
        { to: '/apps', label: t.title },
        { to: '/apps/calls', label: t.calls },
        { to: '/apps/questions', label: t.questions },
      ]}
    >
      {children}
    </Page>
  );
}
