import type { ReactNode } from 'react';
import { Page } from '../../ui/page';
import { useWords, type Words } from './words';

export function LabPage({ actions, children }: { actions?: ReactNode; children: ReactNode }): ReactNode {
  const t: Words = useWords();
  return (
    <Page
      title={t.title}
      description={t.subtitle}
      actions={actions}
      tabs={[
        { to: '/lab', label: t.datasets },
        { to: '/lab/live', label: t.live },
      ]}
    >
      {children}
    </Page>
  );
}
