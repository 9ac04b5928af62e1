import { Alert, List, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommonWords, useCommonWords } from '../language/words';

export interface Stop {
  readonly kind: string;
  readonly name: string;
  /** Given where the list spans namespaces. */
  readonly team?: string | null;
}

/** What an action would leave unable to run. */
export interface Stops {
  readonly items: readonly Stop[];
  /** How many more there are, which this user may not see. */
  readonly hidden?: number;
}

export function StopList({ items, hidden = 0 }: Stops): ReactNode {
  const t: CommonWords = useCommonWords();
  if (items.length + hidden === 0) return <Text c="dimmed">{t.nothingStops}</Text>;
  return (
    <Alert color="yellow" p="sm" icon={<TriangleAlert />} title={t.willStop}>
      <List size="sm" style={{ overflowWrap: 'anywhere' }}>
        {items.map(({ kind, name, team }, index) => (
          <List.Item key={index}>
            {t.kinds[kind] ?? kind} <b>{name}</b>
            {team && ` · ${team}`}
          </List.Item>
        ))}
        {hidden > 0 && <List.Item>{t.moreStop(hidden)}</List.Item>}
      </List>
    </Alert>
  );
}
