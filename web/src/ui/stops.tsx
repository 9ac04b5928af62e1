import { Alert, List, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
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
      <UseList items={items} hidden={hidden} />
    </Alert>
  );
}

export function UseList({ items, hidden = 0 }: Stops): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    <List size="sm" style={{ overflowWrap: 'anywhere' }}>
      {items.map(({ kind, name, team }, index) => (
        <List.Item key={index}>
          {t.kinds[kind] ?? kind} <b>{name}</b>
          {team && ` · ${team}`}
        </List.Item>
      ))}
      {hidden > 0 && <List.Item>{t.moreStop(hidden)}</List.Item>}
    </List>
  );
}

/** What a person's departure stops: what ran on their access, and whatever uses that. */
export function stopsOfDeparture(stops: readonly Schemas['StopDto'][] = [], hidden: number = 0): Stops {
  const all: Stop[] = stops.flatMap(({ group_name: team, kind, name, used_by }) =>
    [{ kind, name }, ...used_by].map((stop) => ({ ...stop, team })),
  );
  return { items: [...new Map(all.map((stop) => [JSON.stringify(stop), stop])).values()], hidden };
}
