import { Alert, Button, Group, Paper, Text } from '@mantine/core';
import { CircleAlert, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { inBulk } from '../../api/bulk';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { Deliveries } from '../../records/deliveries';
import { useWords as useRecordWords } from '../../records/words';
import { namesOf, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { notify } from '../../ui/action';
import { confirmAction } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { RoutingPage } from './routing-page';
import { useWords, type Words } from './words';

export function DeliveriesPage(): ReactNode {
  const t: Words = useWords();
  const { deliveryStates } = useRecordWords();
  const [status] = useFilter<Schemas['DeliveryDto']['status']>('status');
  const [agent] = useFilter('agent');
  const agents: string[] = namesOf(useResources('agents').data);
  return (
    <RoutingPage>
      <Group gap="xs">
        <Filter name="status" label={t.status} data={optionsOf(deliveryStates)} />
        {/* A deleted agent may still have deliveries. */}
        <Filter name="agent" label={t.agent} data={[...new Set([...agents, ...(agent ? [agent] : [])])]} />
      </Group>
      {(status ?? 'dead') === 'dead' && <DeadLetters agent={agent} />}
      <Paper>
        <Deliveries
          filter={{ status, agent }}
          empty={<Empty icon={Send} title={t.noDeliveries} description={t.noDeliveriesHint} />}
        />
      </Paper>
    </RoutingPage>
  );
}

function DeadLetters({ agent }: { agent?: string }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { data: dead } = useApi(
    ['dead-letters', namespace, agent],
    () =>
      api.GET('/api/v1/namespaces/{namespace}/deliveries', {
        params: { path: { namespace }, query: { status: 'dead', agent, limit: 1 } },
      }),
    { refetchInterval: 3000 },
  );
  if (!dead?.items[0] || !can('update')) return null;

  const act = (action: 'redeliver' | 'dismiss'): Promise<number> =>
    inBulk(() =>
      api.POST(`/api/v1/namespaces/{namespace}/deliveries/${action}`, {
        params: { path: { namespace } },
        body: { agent, all: true },
      }),
    );
  const resend = (): void =>
    confirmAction(t.resendAllTitle, {
      consequence: t.resendAllConsequence(agent),
      label: t.resendAll,
      isHarmless: true,
      send: async () => notify(t.resentCount(await act('redeliver'))),
    });
  const dismiss = (): void =>
    confirmAction(t.dismissAllTitle, {
      consequence: t.dismissAllConsequence(agent),
      label: t.dismissAll,
      send: async () => notify(t.dismissedCount(await act('dismiss'))),
    });
  return (
    <Alert color="red" p="sm" icon={<CircleAlert />} title={t.failed}>
      <Group gap="xs">
        <Text flex="1 1 14rem">{t.deadHint}</Text>
        <Button variant="default" size="xs" onClick={resend}>
          {t.resendAll}
        </Button>
        <Button variant="default" size="xs" onClick={dismiss}>
          {t.dismissAll}
        </Button>
      </Group>
    </Alert>
  );
}
