import { Group, Paper, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client';
import { namesOf, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { CursorTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { EventBadge, EventMessage } from './event-message';
import { HoldBadge } from './held/hold-view';
import { RoutingPage } from './routing-page';
import { useWords, type Words } from './words';

type Event = Schemas['EventDto'];

export function EventsPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const [status] = useFilter<Event['status']>('status');
  const [connector] = useFilter('connector');
  const [text, setText] = useFilter('text');
  const search: typeof setText = useDebouncedCallback(setText, 300);
  return (
    <RoutingPage>
      <Group gap="xs">
        <TextInput
          type="search"
          flex="2 1 14rem"
          maw={440}
          maxLength={200}
          aria-label={t.searchText}
          placeholder={t.searchText}
          leftSection={<Search />}
          defaultValue={text}
          onChange={({ target }) => search(target.value.trim() || null)}
        />
        <Filter name="status" label={t.status} data={optionsOf(t.eventStates)} />
        <Filter name="connector" label={t.connector} data={namesOf(useResources('connectors').data)} />
      </Group>
      <Paper>
        <CursorTable<Event>
          label={t.events}
          queryKey={['events', namespace, status, connector, text]}
          load={(page) =>
            text === undefined
              ? api.GET('/api/v1/namespaces/{namespace}/events', {
                  params: { path: { namespace }, query: { status, connector, ...page } },
                })
              : api.GET('/api/v1/namespaces/{namespace}/events/search', {
                  params: { path: { namespace }, query: { text, status, connector, ...page } },
                })
          }
          refetchInterval={text === undefined ? 5000 : undefined}
          rowKey={({ id }) => id}
          empty={
            text === undefined ? (
              <Empty title={t.noEvents} description={t.noEventsHint} />
            ) : (
              <Empty icon={Search} title={t.noMatch} description={t.noMatchHint} />
            )
          }
          columns={[
            { title: t.message, cell: (event) => <EventMessage event={event} sought={text} /> },
            { title: t.status, cell: (event) => <EventStatus {...event} /> },
            { title: t.time, wide: true, right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          ]}
        />
      </Paper>
    </RoutingPage>
  );
}

function EventStatus({ status, holds, error }: Event): ReactNode {
  const t: Words = useWords();
  return (
    <Stack gap={2} align="flex-start">
      {holds?.map((hold) => <HoldBadge key={hold.binding} hold={hold} />) ?? <EventBadge status={status} />}
      {error && !holds && (
        <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {t.failures.problem(error)}
        </Text>
      )}
    </Stack>
  );
}
