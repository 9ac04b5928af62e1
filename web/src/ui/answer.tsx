import { Alert, Box, Group, Stack, Text } from '@mantine/core';
import { Ban } from 'lucide-react';
import type { ReactNode } from 'react';
import { objectOrEmpty } from '../../../src/platform/json/json-text';
import type { Schemas } from '../api/client';
import { useFormats } from '../language/formats';
import { type CommonWords, useCommonWords } from '../language/words';

type Answer = Schemas['AnswerDto'];
type Bar = readonly [label: string, probability: number];

/** One answer as bars, or a refusal. The embedded model's advice shows below it. */
export function AnswerView({ answer, note }: { answer: Answer; note?: Schemas['AnswerNoteDto'] }): ReactNode {
  const t: CommonWords = useCommonWords();
  const { number } = useFormats();
  if (answer.type === 'refusal') {
    return (
      <Alert color="yellow" p="xs" icon={<Ban />} title={t.refused}>
        {note?.advice ?? t.refusal}
      </Alert>
    );
  }
  return (
    <Stack gap={8}>
      <ProbabilityBars bars={barsOf(answer, t)} />
      {answer.score !== undefined && (
        <Text size="xs" c="dimmed">
          {t.expectedLevel} {number(answer.score)}
        </Text>
      )}
      {note?.advice && (
        <Text size="xs" c="dimmed">
          {note.advice}
        </Text>
      )}
    </Stack>
  );
}

export function ProbabilityBars({ bars }: { bars: readonly Bar[] }): ReactNode {
  const { percent } = useFormats();
  const highest: number = Math.max(...bars.map(([, probability]) => probability));
  return (
    <Stack gap={8} role="list">
      {bars.map(([label, probability]) => (
        <Box
          key={label}
          role="listitem"
          fw={probability === highest ? 600 : 400}
          c={probability === highest ? undefined : 'dimmed'}
        >
          <Group justify="space-between" wrap="nowrap" gap="xs" fz={13}>
            <Text inherit truncate title={label}>
              {label}
            </Text>
            <Text inherit flex="none" style={{ fontVariantNumeric: 'tabular-nums' }}>
              {percent(probability)}
            </Text>
          </Group>
          <Box h={6} mt={2} bdrs="xl" bg="var(--track-colour)">
            <Box h="100%" bdrs="xl" w={`${probability * 100}%`} bg={probability === highest ? 'indigo.5' : 'gray.5'} />
          </Box>
        </Box>
      ))}
    </Stack>
  );
}

/** An answer in a few words, for a table's cell. */
export function AnswerSummary({ answer }: { answer: Answer }): ReactNode {
  const t: CommonWords = useCommonWords();
  const { percent } = useFormats();
  const [best] = barsOf(answer, t).toSorted((a, b) => b[1] - a[1]);
  if (best === undefined) return t.refused;
  return (
    <Text lineClamp={1}>
      {best[0]}{' '}
      <Text span c="dimmed">
        {percent(best[1])}
      </Text>
    </Text>
  );
}

function barsOf({ type, noul = 0, probabilities = {}, legend = {} }: Answer, t: CommonWords): Bar[] {
  switch (type) {
    case 'noul':
      return [
        [t.yes, noul],
        [t.no, 1 - noul],
      ];
    case 'choice':
      return Object.entries(probabilities).toSorted((a, b) => b[1] - a[1]);
    case 'score':
      return Object.entries(probabilities).map(([level, probability]) => [
        levelLabel(level, legend[level]),
        probability,
      ]);
    case 'refusal':
      return [];
  }
}

function levelLabel(level: string, criterion: unknown): string {
  const description: unknown = typeof criterion === 'string' ? criterion : objectOrEmpty(criterion).description;
  return typeof description === 'string' ? `${level} · ${description}` : level;
}
