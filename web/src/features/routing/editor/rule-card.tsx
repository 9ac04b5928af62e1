import { Badge, Box, Group, Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useChainEditing } from './chain-context';
import { useWords, type Words } from './words';

interface RuleCardProps {
  readonly label: string;
  readonly step: string;
  readonly rule: number;
  readonly children: ReactNode;
}

export function RuleCard({ label, step, rule, children }: RuleCardProps): ReactNode {
  const t: Words = useWords();
  const hasMatched: boolean = useChainEditing().matched.some((each) => each.step === step && each.rule === rule);
  return (
    <Paper
      role="group"
      aria-label={label}
      p="xs"
      pos="relative"
      bg="var(--page-colour)"
      style={hasMatched ? { borderColor: 'var(--mantine-color-green-5)' } : undefined}
    >
      {hasMatched && (
        <Badge color="green" pos="absolute" top={-11} right={10}>
          {t.matchedTry}
        </Badge>
      )}
      <Stack gap={6}>{children}</Stack>
    </Paper>
  );
}

/** One line of a rule, led by a word such as "If". */
export function Clause({ word, children }: { word: string; children: ReactNode }): ReactNode {
  return (
    <Group gap={6} wrap="nowrap" align="flex-start">
      <Text size="xs" c="dimmed" fw={500} w={32} lh="30px" flex="none">
        {word}
      </Text>
      <Box flex={1} miw={0}>
        {children}
      </Box>
    </Group>
  );
}
