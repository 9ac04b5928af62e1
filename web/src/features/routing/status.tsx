import { Anchor, Badge, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { BindingStatus } from '../../../../src/workbench/rules/situation';
import type { Schemas } from '../../api/client';
import { LinkTo } from '../../resources/links';
import { useWords, type Words } from './words';

export const STATE_COLOURS: Readonly<Record<BindingStatus, string>> = {
  ready: 'green',
  paused: 'gray',
  pending_sync: 'yellow',
  needs_review: 'yellow',
  access_revoked: 'red',
  daemon_offline: 'red',
  unsupported: 'red',
};

export function StatusBadge({ state }: { state: BindingStatus }): ReactNode {
  return <Badge color={STATE_COLOURS[state]}>{useWords().states[state]}</Badge>;
}

export function AlertLink({ to, label }: { to: string; label: string }): ReactNode {
  return (
    <Anchor component={Link} to={to} c="inherit" underline="always" fw={500}>
      {label}
    </Anchor>
  );
}

export function UsedBy({ uses }: { uses: readonly Schemas['UseDto'][] }): ReactNode {
  const t: Words = useWords();
  return (
    <Group gap="xs" style={{ rowGap: 0 }}>
      {uses.length === 0 && <Text c="dimmed">{t.none}</Text>}
      {uses.map(({ kind, name }) =>
        kind === 'Binding' ? <LinkTo key={name} kind="binding" name={name} /> : <Text key={name}>{name}</Text>,
      )}
    </Group>
  );
}
