import { Group, Stack, Text } from '@mantine/core';
import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Condition, matches, thresholdOf, type UsableAnswer } from '../../../src/workbench/rules/condition';
import { type Formats, useFormats } from '../language/formats';
import { useWords, type Words } from './words';

/** A step's answer against each of its rules, as they stood. */
export function Conditions({
  conditions,
  answer,
}: {
  conditions: readonly Condition[];
  answer: UsableAnswer;
}): ReactNode {
  const t: Words = useWords();
  const formats: Formats = useFormats();
  return (
    <Stack gap={2} role="list" aria-label={t.thresholds}>
      {conditions.map((when, index) => {
        const isMet: boolean = matches(when, answer);
        const Icon: typeof Check = isMet ? Check : Minus;
        return (
          <Group key={index} role="listitem" gap={6} wrap="nowrap" align="flex-start" c={isMet ? undefined : 'dimmed'}>
            <Icon role="img" aria-label={isMet ? t.met : t.notMet} />
            <Text size="xs" miw={0}>
              {t.ruleLine(index + 1, comparisonsOf(when, answer, t, formats))}
            </Text>
          </Group>
        );
      })}
    </Stack>
  );
}

function comparisonsOf(when: Condition, answer: UsableAnswer, t: Words, { percents, number }: Formats): string[] {
  const against = (name: string, probability: number, threshold: number, side: 'atLeast' | 'below'): string => {
    const [got, needed] = percents(probability, threshold);
    return t.comparisons[side](name, got!, needed!);
  };
  if ('values' in when && answer.type === 'noul')
    return when.values.map((isYes) => against(t.yes, answer.noul, thresholdOf(when), isYes ? 'atLeast' : 'below'));
  if ('thresholds' in when && answer.type === 'choice') {
    return Object.entries(when.thresholds).map(([option, minimum]) =>
      against(option, answer.probabilities[option] ?? 0, minimum, 'atLeast'),
    );
  }
  if (!('min' in when) || answer.type !== 'score') return [];
  const values: number[] = [answer.score, when.min, when.max];
  const hidesDifference: boolean = new Set(values.map(number)).size < new Set(values).size;
  const [score, min, max] = values.map(hidesDifference ? String : number);
  return [t.comparisons.within(score!, min!, max!)];
}
