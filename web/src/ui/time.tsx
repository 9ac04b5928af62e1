import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFormats } from '../language/formats';
import { type CommonWords, useCommonWords } from '../language/words';

export function TimeOrNever({ at }: { at: string | null }): ReactNode {
  const t: CommonWords = useCommonWords();
  return at === null ? <Text c="dimmed">{t.never}</Text> : <Time at={at} />;
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <Text span c="dimmed" style={{ whiteSpace: 'nowrap' }}>
      {useFormats().time(at)}
    </Text>
  );
}
