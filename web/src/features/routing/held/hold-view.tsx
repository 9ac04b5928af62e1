import { Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { type HoldReason, mayPass } from '../../../../../src/traffic/judge/holds/hold-reason';
import type { Schemas } from '../../../api/client';
import { LinkTo } from '../../../resources/links';
import { useWords, type Words } from './words';

export function HoldBadge({ hold: { reason, waitsFor } }: { hold: Schemas['HoldDto'] }): ReactNode {
  const t: Words = useWords();
  if (waitsFor === 'person') return <Badge color="red">{t.waitsFor.person}</Badge>;
  return <Badge color="yellow">{t.waitsFor[mayPass({ reason: reason as HoldReason }) ? 'answer' : 'repair']}</Badge>;
}

/** Which binding holds a message, why, and what it waits for. */
export function HoldView({ hold }: { hold: Schemas['HoldDto'] }): ReactNode {
  const t: Words = useWords();
  const { binding, message } = hold;
  const reason: HoldReason = hold.reason as HoldReason;
  return (
    <Stack gap={2}>
      <Group gap="xs" style={{ rowGap: 2 }}>
        <HoldBadge hold={hold} />
        {binding && (reason === 'binding_removed' ? <Text>{binding}</Text> : <LinkTo kind="binding" name={binding} />)}
      </Group>
      <Text size="xs">{t.reasons[reason]}</Text>
      {mayPass({ reason }) && (
        <Text size="xs" c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {t.failures.problem(message)}
        </Text>
      )}
    </Stack>
  );
}
