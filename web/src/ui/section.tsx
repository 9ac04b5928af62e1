import { Box, Group, Paper, Text, Title } from '@mantine/core';
import { type ReactNode, useId } from 'react';

interface SectionProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly actions?: ReactNode;
  /** Without padding, for a table. */
  readonly flush?: boolean;
  readonly children: ReactNode;
}

/** A titled card. */
export function Section({ title, description, actions, flush = false, children }: SectionProps): ReactNode {
  const id: string = useId();
  return (
    <Paper component="section" aria-labelledby={id} miw={0}>
      <Group justify="space-between" px="md" py="sm" gap="xs">
        <Box miw={0} flex="1 1 10rem">
          <Title order={2} id={id}>
            {title}
          </Title>
          {description && (
            <Text c="dimmed" size="xs">
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      <Box p={flush ? 0 : 'md'} pt={0}>
        {children}
      </Box>
    </Paper>
  );
}
