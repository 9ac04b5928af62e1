import { Badge, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { BindingStatus } from '../../../../src/workbench/rules/situation';
import { api, type Schemas } from '../../api/client';
import { LinkTo } from '../../resources/links';
import { namesOf, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { Named } from '../../ui/named';
import { CursorTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { RoutingPage } from './routing-page';
import { useWords, type Words } from './words';

type Event = Schemas['EventDto'];

const TEXT_SHOWN: number = 160;

const COLOURS: Readonly<Record<Event['status'], string>> = {
  pending: 'indigo',
  held: 'yellow',
  settled: 'gray',
  posting: 'indigo',
  posted: 'green',
  failed: 'red',
};

export function EventsPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const [status] = useFilter<Event['status']>('status');
  const [connector] = useFilter('connector');
  return (
    <RoutingPage>
      <Group gap="xs">
        <Filter name="status" label={t.status} data={optionsOf(t.eventStates)} />
        <Filter name="connector" label={t.connector} data={namesOf(useResources('connectors').data)} />
      </Group>
      <Paper>
        <CursorTable<Event>
          label={t.events}
          queryKey={['events', namespace, status, connector]}
          load={(page) =>
            api.GET('/api/v1/namespaces/{namespace}/events', {
              params: { path: { namespace }, query: { status, connector, ...page } },
            })
          }
          refetchInterval={5000}
          rowKey={({ id }) => id}
          empty={<Empty title={t.noEvents} description={t.noEventsHint} />}
          columns={[
            { title: t.message, cell: (event) => <Message {...event} /> },
            { title: t.status, cell: (event) => <EventStatus {...event} /> },
            { title: t.time, wide: true, right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          ]}
        />
      </Paper>
    </RoutingPage>
  );
}

function Message({ id, status, connector, message }: Event): ReactNode {
  const t: Words = useWords();
  return (
    <Named
      name={message?.text ? shortened(message.text) : t.noText}
      to={status === 'settled' ? `/evaluations?event=${id}` : undefined}
      detail={[connector, message?.sender.id].filter(Boolean).join(' · ')}
    />
  );
}

function shortened(text: string): string {
  return text.length > TEXT_SHOWN ? `${text.slice(0, TEXT_SHOWN).toWellFormed()}…` : text;
}

function EventStatus({ status, hold, error }: Event): ReactNode {
  const t: Words = useWords();
  return (
    <>
      <Group gap="xs">
        <Badge color={COLOURS[status]}>{t.eventStates[status]}</Badge>
        {hold && <LinkTo kind="binding" name={hold.binding} />}
      </Group>
      <Text size="xs" c="dimmed" mt={2}>
        {hold ? t.states[hold.reason as BindingStatus] : error}
      </Text>
    </>
  );
}
