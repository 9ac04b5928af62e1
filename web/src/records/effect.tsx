import { Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { OutcomeBadge } from '../ui/outcome-badge';
import { useWords, type Words } from './words';

type Effect = Pick<Schemas['EvaluationDto'], 'outcome' | 'reason' | 'agents' | 'runtime'>;

/** The agents, or the runtime, that an evaluation chose. */
export function Chosen({ agents, runtime }: Pick<Effect, 'agents' | 'runtime'>): ReactNode {
  const t: Words = useWords();
  const settings: string[] = Object.entries(runtime ?? {}).map(([key, value]) => `${key}: ${String(value)}`);
  const names: string[] = runtime ? settings : agents;
  return (
    <Group gap={4}>
      {names.length === 0 && <Text c="dimmed">{t.nobody}</Text>}
      {names.map((name) => (
        <Badge key={name} variant="default" maw="100%">
          {name}
        </Badge>
      ))}
    </Group>
  );
}

/** What happened to an event, to whom it went, and why. */
export function EffectView({ effect }: { effect: Effect }): ReactNode {
  const t: Words = useWords();
  const isRouted: boolean = effect.outcome !== 'answered' && effect.outcome !== 'unavailable';
  return (
    <Stack gap={6}>
      <Group gap="xs">
        <OutcomeBadge outcome={effect.outcome} />
        {isRouted && <Chosen {...effect} />}
      </Group>
      {isRouted && effect.reason && <Text>{t.reason(effect.reason)}</Text>}
    </Stack>
  );
}
