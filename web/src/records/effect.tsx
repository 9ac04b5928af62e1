import { Badge, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { OutcomeBadge } from '../ui/outcome-badge';
import { useWords, type Words } from './words';

type Effect = Pick<
  Schemas['EvaluationDto'],
  'outcome' | 'reason' | 'agents' | 'runtime' | 'deliveredTo' | 'releasedTo' | 'held'
>;

/** A long name wraps, where a badge would cut it. */
const WHOLE: object = {
  root: { height: 'auto', minWidth: 0, flex: '0 1 auto' },
  label: { whiteSpace: 'normal', overflowWrap: 'anywhere', textAlign: 'start' },
};

export function settingsOf(runtime: object): string[] {
  return Object.entries(runtime).map(([key, value]) => `${key}: ${String(value)}`);
}

/** The agents, or the runtime, that an evaluation chose. */
export function Chosen({ agents, runtime }: Pick<Effect, 'agents' | 'runtime'>): ReactNode {
  const t: Words = useWords();
  const names: string[] = runtime ? settingsOf(runtime) : agents;
  return (
    <Group gap={4} miw={0}>
      {names.length === 0 && <Text c="dimmed">{t.nobody}</Text>}
      {names.map((name) => (
        <Badge key={name} variant="default" styles={WHOLE}>
          {name}
        </Badge>
      ))}
    </Group>
  );
}

/** The outcome, in the word that says most: an outage is no mere fallback, and a release no mere bypass. */
export function EffectBadges({ effect }: { effect: Effect }): ReactNode {
  const t: Words = useWords();
  const { outcome, reason, held, deliveredTo, releasedTo } = effect;
  const isByMember: boolean = reason === 'released' || reason === 'dismissed';
  return (
    <>
      {isByMember ? (
        <Badge color="gray">{reason === 'released' ? t.wasReleased : t.deliveryStates.dismissed}</Badge>
      ) : (
        <OutcomeBadge outcome={reason === 'unavailable' ? reason : outcome} />
      )}
      {held && <Badge color="yellow">{t.wouldBeHeld}</Badge>}
      {deliveredTo && <Badge>{t.observed}</Badge>}
      {releasedTo && <Badge color="green">{t.releasedLater}</Badge>}
    </>
  );
}

/** Who got the message in the end, which an observing binding or a release sets apart from who was chosen. */
export function Recipients({ effect }: { effect: Effect }): ReactNode {
  const t: Words = useWords();
  const { agents, runtime, deliveredTo, releasedTo = [] } = effect;
  if (runtime && deliveredTo) return <Text c="dimmed">{t.itsFallback}</Text>;
  return <Chosen agents={[...(deliveredTo ?? agents), ...releasedTo]} runtime={runtime} />;
}

/** What happened to an event, to whom it went, and why. */
export function EffectView({ effect }: { effect: Effect }): ReactNode {
  const t: Words = useWords();
  const { outcome, reason, held, deliveredTo } = effect;
  const isRouted: boolean = outcome !== 'answered' && outcome !== 'unavailable';
  return (
    <Stack gap={6}>
      <Group gap="xs">
        <EffectBadges effect={effect} />
        {isRouted && <Recipients effect={effect} />}
      </Group>
      {isRouted && reason && (
        <Text>
          {t.reason(reason)} {held && t.wouldBeHeldHint}
        </Text>
      )}
      {deliveredTo && (
        <Group gap="xs">
          <Text>{t.onlyObserves}</Text>
          <Chosen {...effect} />
        </Group>
      )}
    </Stack>
  );
}
