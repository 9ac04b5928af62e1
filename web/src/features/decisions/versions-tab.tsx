import { Badge, Button, Group, Paper, SimpleGrid } from '@mantine/core';
import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { shapeOf } from '../../resources/answers';
import { useSession } from '../../session/session';
import { confirmAction } from '../../ui/dialogs';
import { IconButton } from '../../ui/icon-button';
import { Named } from '../../ui/named';
import type { Stop, Stops } from '../../ui/stops';
import { PagedTable, RowActions } from '../../ui/table';
import { type Binding, bindingsStoppedBy, useBindingsOf } from './bindings';
import { type Decision, useDecision, useOpenDecision } from './decision';
import { VersionDiff } from './version-diff';
import { useWords, type Words } from './words';

export function VersionsTab(): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  const { namespace, can } = useSession();
  const decision: Decision = useDecision();
  const {
    metadata: { name, resourceVersion },
    status: { version: current },
  } = decision;
  const bindings: Binding[] = useBindingsOf(decision);
  // The list below is read afresh as this tab opens, so what it calls current must be too.
  useOpenDecision(name);
  const [chosen, choose] = useState<number>();
  const shown: number = chosen ?? current;

  function restore({ version, question }: Schemas['VersionDto']): void {
    const stopped: Stop[] = bindingsStoppedBy(shapeOf(question), decision, bindings);
    confirmAction(t.confirmRestore(version), {
      consequence: t.restoreHint,
      stops: stopped.length > 0 ? (): Promise<Stops> => Promise.resolve({ items: stopped }) : undefined,
      label: t.restore,
      send: () =>
        api.POST('/api/v1/namespaces/{namespace}/decisions/{name}/versions/{version}/restore', {
          params: { path: { namespace, name, version } },
          body: { resourceVersion },
        }),
      onDone: () => choose(undefined),
    });
  }

  return (
    <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
      <Paper>
        <PagedTable<Schemas['VersionDto']>
          label={t.versions}
          queryKey={['versions', namespace, name, current]}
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
                <Group gap="xs">
                  {version}
                  {version === current && <Badge>{t.current}</Badge>}
                </Group>
              ),
            },
            {
              title: t.savedBy,
              wraps: true,
              cell: ({ savedBy, createdAt }) => <Named name={savedBy} detail={time(createdAt)} />,
            },
            {
              title: t.actions,
              right: true,
              cell: (row) => (
                <RowActions>
                  {can('update') && row.version !== current && (
                    <IconButton icon={History} label={`${t.restore} v${row.version}`} onClick={() => restore(row)} />
                  )}
                  <Button
                    size="compact-xs"
                    variant={row.version === shown ? 'light' : 'subtle'}
                    aria-pressed={row.version === shown}
                    onClick={() => choose(row.version)}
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
