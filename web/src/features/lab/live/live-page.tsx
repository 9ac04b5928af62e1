import { Paper, Text } from '@mantine/core';
import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { LinkTo } from '../../../resources/links';
import { useSession } from '../../../session/session';
import { Empty } from '../../../ui/empty';
import { PagedTable } from '../../../ui/table';
import { LabPage } from '../lab-page';
import { useWords, type Words } from '../words';
import { DriftBadges } from './drift-badges';

export function LivePage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  return (
    <LabPage>
      <Paper>
        <PagedTable<Schemas['DriftDto']>
          label={t.live}
          queryKey={['drift', namespace]}
          load={(query) => api.GET('/api/v1/namespaces/{namespace}/drift', { params: { path: { namespace }, query } })}
          refetchInterval={30_000}
          rowKey={({ binding }) => binding}
          empty={<Empty icon={Activity} title={t.noLive} />}
          columns={[
            { title: t.binding, cell: ({ binding }) => <LinkTo kind="watch" name={binding} /> },
            { title: t.decision, wide: true, cell: ({ steps }) => steps.map(({ decision }) => decision).join(', ') },
            {
              title: t.fittedThreshold,
              wide: true,
              cell: ({ steps }) =>
                steps.flatMap(({ fit }) => fit?.threshold ?? []).join(', ') || <Text c="dimmed">{t.none}</Text>,
            },
            { title: t.drift, cell: ({ steps }) => <DriftBadges flags={steps.flatMap(({ flags }) => flags)} /> },
          ]}
        />
      </Paper>
    </LabPage>
  );
}
