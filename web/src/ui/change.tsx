import { Badge, Code, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { shown } from '../api/json';

interface ChangeProps {
  readonly field: string;
  readonly before?: unknown;
  readonly after?: unknown;
  readonly badge?: string | false;
}

/** One field, as it was and as it is. */
export function Change({ field, before, after, badge }: ChangeProps): ReactNode {
  const line = (sign: string, colour: string, value: unknown): ReactNode =>
    (value ?? '') !== '' && (
      <Code
        block
        bg={`var(--mantine-color-${colour}-light)`}
        c={`var(--mantine-color-${colour}-light-color)`}
        style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
      >
        {sign} {shown(value)}
      </Code>
    );
  return (
    <Stack gap={4}>
      <Group gap="xs">
        {badge && <Badge color="gray">{badge}</Badge>}
        <Text size="xs" ff="monospace" miw={0}>
          {field}
        </Text>
      </Group>
      {line('−', 'red', before)}
      {line('+', 'green', after)}
    </Stack>
  );
}
