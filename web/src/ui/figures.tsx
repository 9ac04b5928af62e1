import { Box, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export interface Figure {
  readonly label: string;
  readonly value: ReactNode;
  readonly note?: string;
}

/** A row of headline numbers. */
export function Figures({ figures }: { figures: readonly (Figure | false)[] }): ReactNode {
  return (
    <Group component="dl" m={0} gap="md" align="flex-start">
      {figures
        .filter((figure) => figure !== false)
        .map(({ label, value, note }) => (
          <Box key={label} flex="1 1 5.5rem">
            <Text component="dt" size="xs" c="dimmed">
              {label}
            </Text>
            <Text component="dd" fz={20} fw={600} style={{ fontVariantNumeric: 'tabular-nums' }}>
              {value}
              {note && (
                <Text span display="block" size="xs" fw={400} c="dimmed">
                  {note}
                </Text>
              )}
            </Text>
          </Box>
        ))}
    </Group>
  );
}

/** Labelled values, one below the other. Those with no value are left out. */
export function Facts({ facts }: { facts: readonly (readonly [label: string, value: ReactNode])[] }): ReactNode {
  return (
    <Box component="dl" m={0}>
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <Group key={label} py={4} gap="xs" wrap="nowrap" align="flex-start">
            <Text component="dt" c="dimmed" w={112} flex="none">
              {label}
            </Text>
            <Text component="dd" miw={0} flex={1}>
              {value}
            </Text>
          </Group>
        ))}
    </Box>
  );
}
