import { Group, Paper } from '@mantine/core';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { Deliveries } from '../../records/deliveries';
import { namesOf, useResources } from '../../resources/resources';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { RoutingPage } from './routing-page';
import { useWords, type Words } from './words';

export function DeliveriesPage(): ReactNode {
  const t: Words = useWords();
  const [status] = useFilter<Schemas['DeliveryDto']['status']>('status');
  const [agent] = useFilter('agent');
  return (
    <RoutingPage>
      <Group gap="xs">
        <Filter name="status" label={t.status} data={optionsOf(t.deliveryStates)} />
        <Filter name="agent" label={t.agent} data={namesOf(useResources('agents').data)} />
      </Group>
      <Paper>
        <Deliveries
          filter={{ status, agent }}
          empty={<Empty icon={Send} title={t.noDeliveries} description={t.noDeliveriesHint} />}
        />
      </Paper>
    </RoutingPage>
  );
}
