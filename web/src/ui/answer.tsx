import { Alert, Box, Group, Stack, Text } from '@mantine/core';
import { Ban } from 'lucide-react';
import type { ReactNode } from 'react';
import { objectOrEmpty } from '../../../src/platform/json/json-text';
import type { Schemas } from '../api/client';
import { useFormats } from '../language/formats';
import { type CommonWords, useCommonWords } from '../language/words';

type Answer = Schemas['AnswerDto'];
type Bar = readonly [label: string, probability: number];

interface AnswerProps {
  readonly answer: Answer;
  /** Names a score's levels, where the answer has no legend of its own. */
  readonly question?: Schemas['QuestionDto'];
}

/** One answer as bars, or a refusal. The embedded model's advice shows below it. */
export function AnswerView({ answer, question, note }: AnswerProps & { note?: Schemas['AnswerNoteDto'] }): ReactNode {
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
      <ProbabilityBars bars={barsOf({ answer, question }, t)} />
      {answer.score !== undefined && (
        <Text size="xs" c="dimmed">
          {t.expectedLevel} {number(answer.score)}
        </Text>
      )}
      {note?.truncated && (
        <Text size="xs" c="var(--mantine-color-yellow-light-color)">
          {t.textCut}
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
            <Text inherit lineClamp={2} title={label} style={{ overflowWrap: 'anywhere' }}>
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
export function AnswerSummary(props: AnswerProps): ReactNode {
  const t: CommonWords = useCommonWords();
  const { percent } = useFormats();
  const [best] = barsOf(props, t).toSorted((a, b) => b[1] - a[1]);
  if (best === undefined) return t.refused;
  return (
    <Text miw="4.5rem" style={{ overflowWrap: 'anywhere' }}>
      {best[0]}{' '}
      <Text span c="dimmed" style={{ whiteSpace: 'nowrap' }}>
        {percent(best[1])}
      </Text>
    </Text>
  );
}

function barsOf({ answer, question }: AnswerProps, t: CommonWords): Bar[] {
  const { type, noul = 0, probabilities = {} } = answer;
  const legend: Record<string, unknown> = { ...question?.criteria, ...answer.legend };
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
