import { Badge, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { useWords, type Words } from '../words';

export function DriftBadges({ flags }: { flags: readonly Schemas['DriftFlagDto'][] }): ReactNode {
  const t: Words = useWords();
  return (
    <Group gap={4}>
      {flags.length === 0 && <Badge color="gray">{t.steady}</Badge>}
      {[...new Set(flags.map(({ kind }) => kind))].map((kind) => (
        <Badge key={kind} color="yellow">
          {t.driftFlags[kind]}
        </Badge>
      ))}
    </Group>
  );
}
