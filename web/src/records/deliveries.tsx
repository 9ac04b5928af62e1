import { Badge, Group, Text } from '@mantine/core';
import { RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../api/client';
import { useFormats } from '../language/formats';
import { LinkTo } from '../resources/links';
import { useSession } from '../session/session';
import { notify, useAction } from '../ui/action';
import { confirmAction } from '../ui/dialogs';
import { IconButton } from '../ui/icon-button';
import { CursorTable, RowActions } from '../ui/table';
import { Time } from '../ui/time';
import { settingsOf } from './effect';
import { useWords, type Words } from './words';

type Delivery = Schemas['DeliveryDto'];

const COLOURS: Readonly<Record<Delivery['status'], string>> = {
  pending: 'yellow',
  delivered: 'green',
  dead: 'red',
  dismissed: 'gray',
};

interface DeliveriesProps {
  readonly filter: { readonly evaluation?: number; readonly agent?: string; readonly status?: Delivery['status'] };
  readonly empty: ReactNode;
}

export function Deliveries({ filter, empty }: DeliveriesProps): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const isOfMany: boolean = filter.evaluation === undefined;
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
          title: isOfMany ? t.messageAndAgent : t.agent,
          cell: ({ agent, eventId, title, runtime = {} }) => (
            <>
              {isOfMany && (
                <LinkTo kind="story" name={eventId}>
                  {title ?? t.noText}
                </LinkTo>
              )}
              <Text size={isOfMany ? 'xs' : undefined}>{[agent, ...settingsOf(runtime)].join(' · ')}</Text>
            </>
          ),
        },
        { title: t.status, cell: (delivery) => <DeliveryStatus delivery={delivery} showsError /> },
        { title: t.time, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
        can('update') && { title: t.actions, right: true, cell: (delivery) => <DeliveryActions delivery={delivery} /> },
      ]}
    />
  );
}

export function DeliveryStatus({ delivery, showsError }: { delivery: Delivery; showsError: boolean }): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  const { status, attempts, lastError, nextAttemptAt } = delivery;
  return (
    <>
      <Group gap="xs" style={{ rowGap: 2 }}>
        <Badge color={COLOURS[status]}>{t.deliveryStates[status]}</Badge>
        <Text size="xs" c="dimmed">
          {t.attempts(attempts)}
        </Text>
      </Group>
      {showsError && status !== 'delivered' && lastError && (
        <Text size="xs" mt={2} style={{ overflowWrap: 'anywhere' }}>
          {t.failures.problem(lastError)}
        </Text>
      )}
      {status === 'pending' && nextAttemptAt && (
        <Text size="xs" c="dimmed">
          {t.nextAttempt(time(nextAttemptAt))}
        </Text>
      )}
    </>
  );
}

/** Sending again asks first, unless the delivery is still owed to its agent. */
export function DeliveryActions({ delivery: { id, agent, status } }: { delivery: Delivery }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const resend = (): Promise<unknown> =>
    api.POST('/api/v1/namespaces/{namespace}/deliveries/{id}/redeliver', { params: { path: { namespace, id } } });
  const { mutate, isPending } = useAction(resend, () => notify(t.sentAgain));
  if (!can('update')) return null;

  const sendAgain = (): void => {
    if (status === 'dead' || status === 'pending') return mutate();
    confirmAction(t.sendAgain(agent), {
      consequence: t.sendAgainConsequences[status],
      label: t.send,
      isHarmless: true,
      send: resend,
      onDone: () => notify(t.sentAgain),
    });
  };
  const dismiss = (): void =>
    confirmAction(t.dismissNamed(agent), {
      consequence: t.dismissConsequence,
      label: t.dismiss,
      send: () =>
        api.POST('/api/v1/namespaces/{namespace}/deliveries/dismiss', {
          params: { path: { namespace } },
          body: { ids: [id] },
        }),
    });
  return (
    <RowActions>
      <IconButton
        icon={RotateCw}
        label={status === 'pending' ? t.tryNow(agent) : t.sendAgain(agent)}
        loading={isPending}
        onClick={sendAgain}
      />
      {status === 'dead' && <IconButton icon={X} label={t.dismissNamed(agent)} onClick={dismiss} />}
    </RowActions>
  );
}
