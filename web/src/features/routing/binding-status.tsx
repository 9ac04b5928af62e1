import { Alert, Badge, Group, Stack, Text } from '@mantine/core';
import { CirclePause, Hourglass, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { addressOf } from '../../resources/links';
import { type Resource, useResources } from '../../resources/resources';
import { heldAddress } from './held/held-address';
import { AlertLink, STATE_COLOURS, StatusBadge } from './status';
import { useWords, type Words } from './words';

type Binding = Resource<'bindings'>;
type ProviderState = NonNullable<Binding['status']['providerState']>;

const PROVIDER_PAGES: Readonly<Record<ProviderState, string>> = {
  insufficient_credits: '/settings/usage',
  missing_credentials: '/settings/provider-keys',
};

/** Why it judges nothing, if that is so. */
export function causeOf({ status: { state, providerState } }: Binding, t: Words): string | undefined {
  return state === 'ready' ? providerState && t.providerCauses[providerState] : t.causes[state];
}

export function BindingBadges({ binding: { spec, status } }: { binding: Binding }): ReactNode {
  const t: Words = useWords();
  const { state, providerState, heldEvents, warnings } = status;
  return (
    <>
      {providerState ? <Badge color="red">{t.providerStates[providerState]}</Badge> : <StatusBadge state={state} />}
      {spec.mode === 'observe' && <Badge>{t.observing}</Badge>}
      {heldEvents > 0 && <Badge color="yellow">{t.heldCount(heldEvents)}</Badge>}
      {warnings && <Badge color="yellow">{t.hasWarnings}</Badge>}
    </>
  );
}

/** Why a binding judges nothing and what repairs it, and what it holds meanwhile. */
export function BindingAlerts({ binding }: { binding: Binding }): ReactNode {
  const t: Words = useWords();
  const { state, providerState, heldEvents, heldForPerson } = binding.status;
  return (
    <>
      {state !== 'ready' && <Stopped binding={binding} state={state} />}
      {providerState && (
        <Alert color="red" icon={<TriangleAlert />} title={t.providerCauses[providerState]}>
          {t.providerFixes[providerState]}{' '}
          <AlertLink to={PROVIDER_PAGES[providerState]} label={t.providerLinks[providerState]} />
        </Alert>
      )}
      {heldEvents > 0 && (
        <Alert color="yellow" icon={<Hourglass />} title={t.held(heldEvents)}>
          {heldForPerson > 0 ? t.heldForPerson(heldForPerson) : t.heldHint}{' '}
          <AlertLink to={heldAddress(binding.metadata.name)} label={t.review} />
        </Alert>
      )}
    </>
  );
}

function Stopped({ binding, state }: { binding: Binding; state: keyof Words['causes'] }): ReactNode {
  const t: Words = useWords();
  const { metadata, status } = binding;
  const isOfDecisions: boolean = state === 'needs_review' || state === 'access_revoked';
  const suspects: Resource<'decisions'>[] | undefined = useResources('decisions').data?.filter(
    (decision) =>
      (state === 'needs_review' || decision.status.state === state) &&
      decision.status.usedBy.some(({ kind, name }) => kind === 'Binding' && name === metadata.name),
  );
  return (
    <Alert
      color={STATE_COLOURS[state]}
      icon={state === 'paused' ? <CirclePause /> : <TriangleAlert />}
      title={t.causes[state]}
    >
      <Stack gap={6}>
        <Text>{t.fixes[state]}</Text>
        {status.problems.length > 0 && (
          <details>
            <summary>{t.serverSays}</summary>
            {status.problems.map((problem) => (
              <Text key={problem} size="xs" ff="monospace" lang="en" style={{ overflowWrap: 'anywhere' }}>
                {problem}
              </Text>
            ))}
          </details>
        )}
        <Group gap="md">
          {suspects?.map(({ metadata: { name } }) => (
            <AlertLink key={name} to={addressOf.decision(name)} label={t.openDecision(name)} />
          ))}
          {!isOfDecisions && state !== 'paused' && <AlertLink to="/routing/agents" label={t.seeDaemons} />}
        </Group>
      </Stack>
    </Alert>
  );
}
