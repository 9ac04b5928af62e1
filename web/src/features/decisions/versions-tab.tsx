import { Badge, Button, Group, Paper, SimpleGrid } from '@mantine/core';
import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client';
import { useSession } from '../../session/session';
import { confirmAction } from '../../ui/dialogs';
import { IconButton } from '../../ui/icon-button';
import { PagedTable, RowActions } from '../../ui/table';
import { Time } from '../../ui/time';
import { useDecision } from './decision';
import { VersionDiff } from './version-diff';
import { useWords, type Words } from './words';

export function VersionsTab(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const {
    metadata: { name },
    status: { version: current },
  } = useDecision();
  const [chosen, choose] = useState<number>();
  const shown: number = chosen ?? current;

  const restore = (version: number): void =>
    confirmAction(t.confirmRestore(version), {
      consequence: t.restoreHint,
      label: t.restore,
      send: () =>
        api.POST('/api/v1/namespaces/{namespace}/decisions/{name}/versions/{version}/restore', {
          params: { path: { namespace, name, version } },
        }),
      onDone: () => choose(undefined),
    });

  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
      <Paper>
        <PagedTable<Schemas['VersionDto']>
          label={t.versions}
          queryKey={['versions', namespace, name]}
          load={(query) =>
            api.GET('/api/v1/namespaces/{namespace}/decisions/{name}/versions', {
              params: { path: { namespace, name }, query },
            })
          }
          rowKey={({ version }) => version}
          columns={[
            {
              title: t.version,
              cell: ({ version }) => (
                <Group gap="xs" wrap="nowrap">
                  {version}
                  {version === current && <Badge>{t.current}</Badge>}
                </Group>
              ),
            },
            { title: t.savedBy, cell: ({ savedBy }) => savedBy },
            { title: t.time, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
            {
              title: t.actions,
              right: true,
              cell: ({ version }) => (
                <RowActions>
                  {can('update') && version !== current && (
                    <IconButton icon={History} label={`${t.restore} v${version}`} onClick={() => restore(version)} />
                  )}
                  <Button
                    size="compact-xs"
                    variant={version === shown ? 'light' : 'subtle'}
                    aria-pressed={version === shown}
                    onClick={() => choose(version)}
                  >
                    {t.changes}
                  </Button>
                </RowActions>
              ),
            },
          ]}
        />
      </Paper>
      <VersionDiff key={shown} name={name} to={shown} latest={current} />
    </SimpleGrid>
  );
}
