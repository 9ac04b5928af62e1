import { Badge, Group, Text } from '@mantine/core';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../api/client';
import { useFormats } from '../language/formats';
import { LinkTo } from '../resources/links';
import { useSession } from '../session/session';
import { notify, useAction } from '../ui/action';
import { IconButton } from '../ui/icon-button';
import { CursorTable } from '../ui/table';
import { Time } from '../ui/time';
import { useWords, type Words } from './words';

type Delivery = Schemas['DeliveryDto'];

const COLOURS: Readonly<Record<Delivery['status'], string>> = { pending: 'yellow', delivered: 'green', dead: 'red' };

interface DeliveriesProps {
  readonly filter: { readonly event?: number; readonly agent?: string; readonly status?: Delivery['status'] };
  readonly empty: ReactNode;
}

export function Deliveries({ filter, empty }: DeliveriesProps): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const isOfMany: boolean = filter.event === undefined;
  return (
    <CursorTable<Delivery>
      label={t.deliveries}
      queryKey={['deliveries', namespace, filter]}
      load={(page) =>
        api.GET('/api/v1/namespaces/{namespace}/deliveries', {
          params: { path: { namespace }, query: { ...filter, ...page } },
        })
      }
      refetchInterval={3000}
      rowKey={({ id }) => id}
      empty={empty}
      columns={[
        {
          title: t.agent,
          cell: ({ agent, evaluationId }) => (
            <>
              <Text fw={500}>{agent}</Text>
              {isOfMany && (
                <LinkTo kind="evaluation" name={evaluationId}>
                  {t.evaluation(evaluationId)}
                </LinkTo>
              )}
            </>
          ),
        },
        { title: t.status, cell: (delivery) => <DeliveryStatus {...delivery} /> },
        { title: t.time, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
        can('update') && { title: t.actions, right: true, cell: (delivery) => <SendAgain {...delivery} /> },
      ]}
    />
  );
}

function DeliveryStatus({ status, attempts, lastError, nextAttemptAt }: Delivery): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  return (
    <>
      <Group gap="xs">
        <Badge color={COLOURS[status]}>{t.deliveryStates[status]}</Badge>
        <Text size="xs" c="dimmed">
          {t.attempts(attempts)}
        </Text>
      </Group>
      {status !== 'delivered' && lastError && (
        <Text size="xs" mt={2}>
          {lastError}
          {nextAttemptAt && ` · ${t.nextAttempt(time(nextAttemptAt))}`}
        </Text>
      )}
    </>
  );
}

function SendAgain({ id, agent }: Delivery): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { mutate, isPending } = useAction(
    () => api.POST('/api/v1/namespaces/{namespace}/deliveries/{id}/redeliver', { params: { path: { namespace, id } } }),
    () => notify(t.sentAgain),
  );
  return <IconButton icon={RotateCw} label={t.sendAgain(agent)} disabled={isPending} onClick={() => mutate()} />;
}
