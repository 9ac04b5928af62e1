import { Alert, Button, Group, Paper, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, Hourglass, Plus, Split } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api } from '../../api/client';
import { useApi } from '../../api/queries';
import { addressOf, LinkTo } from '../../resources/links';
import { type Resource, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { type Column, DataTable } from '../../ui/table';
import { BindingBadges, causeOf } from './binding-status';
import { RoutingPage } from './routing-page';
import { AlertLink } from './status';
import { consoleUseOf, useWordsOfUse } from './uses/uses';
import { useWords, type Words } from './words';

type Binding = Resource<'bindings'>;

export function BindingsPage(): ReactNode {
  const t: Words = useWords();
  const wordsOf: ReturnType<typeof useWordsOfUse> = useWordsOfUse();
  const { namespace, can } = useSession();
  const bindings: UseQueryResult<Binding[]> = useResources('bindings', { refetchInterval: 10_000 });
  const { data: dead } = useApi(['dead-letters', namespace], () =>
    api.GET('/api/v1/namespaces/{namespace}/deliveries', {
      params: { path: { namespace }, query: { status: 'dead', limit: 1 } },
    }),
  );
  const held: number = (bindings.data ?? []).reduce((sum, { status }) => sum + status.heldEvents, 0);
  return (
    <RoutingPage
      actions={
        can('create') && (
          <Button component={Link} to="/new/binding" leftSection={<Plus />}>
            {t.newBinding}
          </Button>
        )
      }
    >
      {held > 0 && (
        <Alert color="yellow" p="sm" icon={<Hourglass />}>
          <b>{t.held(held)}</b> · <AlertLink to="/routing/held" label={t.review} />
        </Alert>
      )}
      {dead?.items[0] && (
        <Alert color="red" p="sm" icon={<CircleAlert />}>
          <b>{t.failed}</b> · <AlertLink to="/routing/deliveries?status=dead" label={t.review} />
        </Alert>
      )}
      <Paper>
        <Loaded query={bindings}>
          {(rows) => (
            <DataTable
              label={t.bindings}
              rows={rows}
              rowKey={({ metadata }) => metadata.name}
              columns={columnsIn(t, wordsOf)}
              empty={<Empty icon={Split} title={t.noBindings} description={t.noBindingsHint} />}
            />
          )}
        </Loaded>
      </Paper>
    </RoutingPage>
  );
}

function columnsIn(t: Words, wordsOf: ReturnType<typeof useWordsOfUse>): Column<Binding>[] {
  return [
    {
      title: t.name,
      cell: ({ metadata: { name }, spec }) => (
        <Named name={name} to={addressOf.binding(name)} detail={wordsOf(spec).name} />
      ),
    },
    {
      title: t.place,
      wide: true,
      cell: ({ spec }) => (
        <Text lineClamp={5} style={{ overflowWrap: 'anywhere' }}>
          {consoleUseOf(spec).placeInWords(spec, t)}
        </Text>
      ),
    },
    {
      title: t.decision,
      wide: true,
      cell: ({ spec: { decision } }) =>
        decision === undefined ? <Text c="dimmed">{t.none}</Text> : <LinkTo kind="decision" name={decision} />,
    },
    {
      title: t.status,
      cell: (binding) => (
        <>
          <Group gap={4}>
            <BindingBadges binding={binding} />
          </Group>
          <Text size="xs" c="dimmed" mt={2} visibleFrom="sm">
            {causeOf(binding, t)}
          </Text>
        </>
      ),
    },
  ];
}
