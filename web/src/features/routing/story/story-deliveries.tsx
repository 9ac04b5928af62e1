import { Box, Divider, Group, Stack, Text } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { DeliveryActions, DeliveryStatus } from '../../../records/deliveries';
import { Chosen } from '../../../records/effect';
import { Facts } from '../../../ui/figures';
import { Section } from '../../../ui/section';
import { Time } from '../../../ui/time';
import { EventBadge } from '../event-message';
import { MessageText } from './message-text';
import { useWords, type Words } from './words';

type Delivery = Schemas['StoryDeliveryDto'];

export function StoryDeliveries({ deliveries }: { deliveries: readonly Delivery[] }): ReactNode {
  const t: Words = useWords();
  return (
    <Section title={t.deliveries}>
      <Stack gap="sm">
        {deliveries.length === 0 && <Text c="dimmed">{t.notDelivered}</Text>}
        {deliveries.map((delivery, index) => (
          <Fragment key={delivery.id}>
            {index > 0 && <Divider color="var(--line-colour)" />}
            <DeliveryView delivery={delivery} />
          </Fragment>
        ))}
      </Stack>
    </Section>
  );
}

function DeliveryView({ delivery }: { delivery: Delivery }): ReactNode {
  const t: Words = useWords();
  const { agent, runtime, attemptLog, replies, canBeResent } = delivery;
  return (
    <Stack gap={4} role="group" aria-label={agent}>
      <Group justify="space-between" wrap="nowrap" align="flex-start">
        <Text fw={600} miw={0}>
          {agent}
        </Text>
        {canBeResent && <DeliveryActions delivery={delivery} />}
      </Group>
      <Facts
        facts={[
          [t.status, <DeliveryStatus key="status" delivery={delivery} showsError={attemptLog.length === 0} />],
          [t.runtime, runtime && <Chosen agents={[]} runtime={runtime} />],
          [t.attempts, attemptLog.length > 0 && <Attempts delivery={delivery} />],
        ]}
      />
      {replies.map(({ id, createdAt, status, message, error }) => (
        <Box key={id} p="xs" bdrs="md" bg="var(--page-colour)">
          <Group gap="xs" mb={4} fz="xs">
            <Text size="xs" fw={500} miw={0}>
              {t.replyOf(agent)}
            </Text>
            <EventBadge status={status} />
            <Time at={createdAt} />
          </Group>
          <MessageText message={message} />
          {error && (
            <Text size="xs" mt={4} c="var(--mantine-color-error)">
              {t.failures.problem(error)}
            </Text>
          )}
        </Box>
      ))}
    </Stack>
  );
}

function Attempts({ delivery: { attempts, attemptLog } }: { delivery: Delivery }): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  const unlisted: number = attemptLog.reduce((left, { count }) => left - count, attempts);
  return (
    <Stack gap={6}>
      {attemptLog.map(({ count, firstAt, lastAt, error }, index) => (
        <div key={index}>
          <Text>{error === undefined ? t.accepted : t.failures.problem(error)}</Text>
          <Text size="xs" c="dimmed">
            {count > 1 && `${t.times(count)} · `}
            {[...new Set([time(firstAt), time(lastAt)])].join(' – ')}
          </Text>
        </div>
      ))}
      {unlisted > 0 && (
        <Text size="xs" c="dimmed">
          {t.unlisted(unlisted)}
        </Text>
      )}
    </Stack>
  );
}
