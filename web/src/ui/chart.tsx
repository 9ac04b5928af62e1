import { Box, Group, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

export interface Series {
  readonly name: string;
  readonly label: string;
  readonly color: string;
}

/** The legend sits outside, where it can wrap without squeezing the chart. */
export function Chart({
  title,
  legend = [],
  children,
}: {
  title: string;
  legend?: readonly Series[];
  children: ReactNode;
}): ReactNode {
  return (
    <Box miw={0}>
      <Title order={3} fz="sm" mb="xs">
        {title}
      </Title>
      {children}
      <Group gap="sm" justify="center" style={{ rowGap: 0 }}>
        {legend.map(({ name, label, color }) => (
          <Group key={name} gap={4}>
            <Box w={8} h={8} bdrs="xl" bg={color} />
            <Text size="xs" c="dimmed">
              {label}
            </Text>
          </Group>
        ))}
      </Group>
    </Box>
  );
}
