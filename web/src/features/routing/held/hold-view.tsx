import { Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { type HoldReason, mayPass } from '../../../../../src/traffic/judge/holds/hold-reason';
import type { Schemas } from '../../../api/client';
import { LinkTo } from '../../../resources/links';
import { useWords, type Words } from './words';

/** Which binding holds a message, why, and what it waits for. */
export function HoldView({ hold }: { hold: Schemas['HoldDto'] }): ReactNode {
  const t: Words = useWords();
  const { binding, message, waitsFor } = hold;
  const reason: HoldReason = hold.reason as HoldReason;
  const isAskedAgain: boolean = mayPass({ reason });
  return (
    <Stack gap={2}>
      <Group gap="xs" style={{ rowGap: 2 }}>
        <Badge color={waitsFor === 'person' ? 'red' : 'yellow'}>
          {t.waitsFor[waitsFor === 'repair' && isAskedAgain ? 'answer' : waitsFor]}
        </Badge>
        {binding && (reason === 'binding_removed' ? <Text>{binding}</Text> : <LinkTo kind="binding" name={binding} />)}
      </Group>
      <Text size="xs">{t.reasons[reason]}</Text>
      {isAskedAgain && (
        <Text size="xs" c="dimmed" lang="en" style={{ overflowWrap: 'anywhere' }}>
          {message}
        </Text>
      )}
    </Stack>
  );
}
