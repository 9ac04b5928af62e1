import { Box, Group, Stack } from '@mantine/core';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { namesOf, useResources } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { Empty } from '../../../ui/empty';
import { Filter, useFilter } from '../../../ui/filter';
import { Section } from '../../../ui/section';
import { CursorTable, RowActions } from '../../../ui/table';
import { Time } from '../../../ui/time';
import { EventMessage } from '../event-message';
import { RoutingPage } from '../routing-page';
import { HoldActions } from './hold-actions';
import { HoldView } from './hold-view';
import { useWords, type Words } from './words';

type Event = Schemas['EventDto'];

const EVERY_MS: number = 3000;

export function HeldPage(): ReactNode {
  const t: Words = useWords();
  const [binding] = useFilter('binding');
  const bindings: string[] = namesOf(useResources('bindings').data);
  return (
    <RoutingPage>
      <Group>
        {/* A deleted binding may still hold messages. */}
        <Filter name="binding" label={t.binding} data={[...new Set([...bindings, ...(binding ? [binding] : [])])]} />
      </Group>
      <HeldList binding={binding} waitsFor="person" />
      <HeldList binding={binding} waitsFor="repair" />
    </RoutingPage>
  );
}

function HeldList({ binding, waitsFor }: { binding?: string; waitsFor: Schemas['HoldDto']['waitsFor'] }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const load = (page: { cursor?: number; limit: number }): Promise<{ data?: Schemas['EventPageDto'] }> =>
    api.GET('/api/v1/namespaces/{namespace}/events', {
      params: { path: { namespace }, query: { heldBy: binding, waitsFor, ...page } },
    });
  const key: unknown[] = ['held', namespace, binding, waitsFor];
  const { data: first } = useApi(key, () => load({ limit: 1 }), { refetchInterval: EVERY_MS });
  const why = ({ holds = [] }: Event): ReactNode => (
    <Stack gap="xs">
      {holds
        .filter((hold) => hold.waitsFor === waitsFor && hold.binding === (binding ?? hold.binding))
        .map((hold) => (
          <HoldView key={hold.binding} hold={hold} />
        ))}
    </Stack>
  );
  return (
    <Section
      title={t.groups[waitsFor]}
      description={t.groupHints[waitsFor]}
      actions={first?.items[0] && <HoldActions selection={{ binding, waitsFor }} />}
      flush
    >
      <CursorTable<Event>
        label={t.groups[waitsFor]}
        queryKey={key}
        load={load}
        refetchInterval={EVERY_MS}
        rowKey={({ id }) => id}
        empty={<Empty icon={CircleCheck} title={t.noneHeld} />}
        columns={[
          {
            title: t.message,
            cell: (event) => (
              <>
                <EventMessage event={event} />
                <Box hiddenFrom="md" mt={6}>
                  {why(event)}
                </Box>
              </>
            ),
          },
          { title: t.why, wide: true, cell: why },
          { title: t.time, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          can('update') && {
            title: t.actions,
            right: true,
            cell: ({ id }) => (
              <RowActions>
                <HoldActions selection={{ events: [id], binding, waitsFor }} asIcons />
              </RowActions>
            ),
          },
        ]}
      />
    </Section>
  );
}
