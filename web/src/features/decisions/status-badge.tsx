import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Decision } from './decision';
import { useWords, type Words } from './words';

export function StatusBadge({ status: { state, provider } }: Pick<Decision, 'status'>): ReactNode {
  const t: Words = useWords();
  if (state !== 'ready') return <Badge color="red">{t.states[state]}</Badge>;
  return <Badge color={provider === 'ready' ? 'green' : 'yellow'}>{t.states[provider ?? state]}</Badge>;
}
