import { Group, Stack, Text } from '@mantine/core';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { useFormats } from '../language/formats';
import { LinkTo } from '../resources/links';
import { Figures } from '../ui/figures';
import { Chosen } from './effect';
import { useWords, type Words } from './words';

/** How a replay's or a shadow's outcomes differ from the live ones. */
export function ChangeTotals({ same, different, unanswered, agents }: Omit<Schemas['ReplayDto'], 'items'>): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  return (
    <Stack gap="xs">
      <Figures
        figures={[
          { label: t.different, value: number(different) },
          { label: t.same, value: number(same) },
          { label: t.unanswered, value: number(unanswered) },
        ]}
      />
      {agents.map(({ agent, gained, lost }) => (
        <Group key={agent} gap="xs">
          <Chosen agents={[agent]} />
          <Text>{[gained > 0 && t.gained(gained), lost > 0 && t.lost(lost)].filter(Boolean).join(' · ')}</Text>
        </Group>
      ))}
    </Stack>
  );
}

export function Difference({ evaluationId, title, live, candidate }: Schemas['DifferenceDto']): ReactNode {
  const t: Words = useWords();
  return (
    <Stack gap={4}>
      <LinkTo kind="evaluation" name={evaluationId}>
        {title ?? t.noText}
      </LinkTo>
      <Group gap={6}>
        <Chosen {...live} />
        <ArrowRight role="img" aria-label={t.becomes} />
        <Chosen {...candidate} />
      </Group>
    </Stack>
  );
}
