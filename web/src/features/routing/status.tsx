import { Alert, Anchor, Badge, Group, Stack, Text } from '@mantine/core';
import { CirclePause, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { BindingStatus } from '../../../../src/workbench/rules/situation';
import type { Schemas } from '../../api/client';
import { addressOf, LinkTo } from '../../resources/links';
import { type Resource, useResources } from '../../resources/resources';
import { useWords, type Words } from './words';

const COLOURS: Readonly<Record<BindingStatus, string>> = {
  ready: 'green',
  paused: 'gray',
  pending_sync: 'yellow',
  needs_review: 'yellow',
  access_revoked: 'red',
  daemon_offline: 'red',
  unsupported: 'red',
};

export function StatusBadge({ state }: { state: BindingStatus }): ReactNode {
  return <Badge color={COLOURS[state]}>{useWords().states[state]}</Badge>;
}

/** Why a binding does not run, and what repairs it. */
export function StatusAlert({ binding: { metadata, status } }: { binding: Resource<'bindings'> }): ReactNode {
  const t: Words = useWords();
  const { data: decisions = [] } = useResources('decisions');
  const { state, problems, heldEvents } = status;
  if (state === 'ready') return null;
  const isOfDecisions: boolean = state === 'needs_review' || state === 'access_revoked';
  const suspects: Resource<'decisions'>[] = decisions.filter(
    (decision) =>
      (state === 'needs_review' || decision.status.state === 'access_revoked') &&
      decision.status.usedBy.some(({ kind, name }) => kind === 'Binding' && name === metadata.name),
  );
  const links: [to: string, label: string][] = isOfDecisions
    ? suspects.map(({ metadata: { name } }) => [addressOf.decision(name), t.openDecision(name)])
    : [];
  if (!isOfDecisions && state !== 'paused') links.push(['/routing/agents', t.seeDaemons]);
  if (heldEvents > 0) links.push(['/routing/events?status=held', t.held(heldEvents)]);
  return (
    <Alert
      color={COLOURS[state]}
      icon={state === 'paused' ? <CirclePause /> : <TriangleAlert />}
      title={t.causes[state]}
    >
      <Stack gap={6}>
        <Text>{t.fixes[state]}</Text>
        {problems.map((problem) => (
          <Text key={problem} size="xs" ff="monospace">
            {problem}
          </Text>
        ))}
        {links.length > 0 && (
          <Group gap="md">
            {links.map(([to, label]) => (
              <AlertLink key={to} to={to} label={label} />
            ))}
          </Group>
        )}
      </Stack>
    </Alert>
  );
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
