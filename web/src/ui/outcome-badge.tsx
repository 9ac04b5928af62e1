import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { useCommonWords } from '../language/words';

type Outcome = Schemas['EvaluationDto']['outcome'];

const COLOURS: Readonly<Record<Outcome, string>> = {
  matched: 'green',
  answered: 'indigo',
  skipped: 'gray',
  bypassed: 'gray',
  fallback: 'yellow',
  blocked: 'red',
  unavailable: 'red',
};

export function OutcomeBadge({ outcome }: { outcome: Outcome }): ReactNode {
  return <Badge color={COLOURS[outcome]}>{useCommonWords().outcomes[outcome]}</Badge>;
}
