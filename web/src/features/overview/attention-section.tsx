import { Box, Button, Group, Stack, Text, ThemeIcon } from '@mantine/core';
import {
  CircleAlert,
  CircleCheck,
  Hourglass,
  type LucideIcon,
  Send,
  Server,
  Split,
  TrendingUp,
  Wallet,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { addressOf } from '../../resources/links';
import { useSession } from '../../session/session';
import { Loaded } from '../../ui/loaded';
import type { PageLink } from '../../ui/page';
import { Section } from '../../ui/section';
import { heldAddress } from '../routing/held/held-address';
import { useWords as useRoutingWords, type Words as RoutingWords } from '../routing/words';
import { useWords, type Words } from './words';

type Attention = Schemas['AttentionDto'];

interface Item {
  readonly icon: LucideIcon;
  /** Whether it stays as it is until a person acts. */
  readonly isUrgent: boolean;
  readonly title: string;
  readonly fix: string;
  /** The last error, in the server's words. */
  readonly detail?: string;
  readonly link: PageLink;
}

export function AttentionSection(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const load = (): Promise<{ data?: Attention }> =>
    api.GET('/api/v1/namespaces/{namespace}/overview/attention', { params: { path: { namespace } } });
  return (
    <Section title={t.attention}>
      <Loaded query={useApi(['attention', namespace], load, { refetchInterval: 30_000 })}>
        {(attention) => <Items attention={attention} />}
      </Loaded>
    </Section>
  );
}

function Items({ attention }: { attention: Attention }): ReactNode {
  const t: Words = useWords();
  const items: Item[] = useItems(attention);
  if (items.length === 0) {
    return (
      <Group gap="sm">
        <ThemeIcon variant="light" color="green">
          <CircleCheck />
        </ThemeIcon>
        <Text>{t.allWell}</Text>
      </Group>
    );
  }
  return (
    <Stack role="list">
      {items.map(({ icon: Icon, isUrgent, title, fix, detail, link }) => (
        <Group key={title} role="listitem" gap="sm" wrap="nowrap" align="flex-start">
          <ThemeIcon variant="light" color={isUrgent ? 'red' : 'yellow'}>
            <Icon />
          </ThemeIcon>
          <Group flex={1} miw={0} gap="xs" justify="space-between">
            <Box flex="1 1 18rem" miw={0}>
              <Text fw={500}>{title}</Text>
              <Text size="xs" c="dimmed">
                {detail && `${t.failures.problem(detail)} · `}
                {fix}
              </Text>
            </Box>
            <Button component={Link} to={link.to} variant="default" size="xs">
              {link.label}
            </Button>
          </Group>
        </Group>
      ))}
    </Stack>
  );
}

/** Causes come before what they cause, so that the first fix may clear the rest. */
function useItems({ daemons, lowBalance, bindings, held, deadLetters, failingAgents, drift }: Attention): Item[] {
  const t: Words = useWords();
  const routing: RoutingWords = useRoutingWords();
  const { number, dollars } = useFormats();
  const { isAdmin } = useSession();
  const causes: Record<Attention['bindings'][number]['reason'], string> = {
    ...routing.causes,
    ...routing.providerCauses,
  };
  const fixes: typeof causes = { ...routing.fixes, ...routing.providerFixes };
  const deliveries = (status: string, agent: string): string =>
    `/routing/deliveries?${new URLSearchParams({ status, agent }).toString()}`;
  return [
    ...daemons.map(({ daemon, reason }) => ({
      icon: Server,
      isUrgent: true,
      title: t.daemonStopped(daemon),
      fix: `${causes[reason]} ${fixes[reason]}`,
      link: { to: '/routing/agents', label: routing.seeDaemons },
    })),
    ...(lowBalance ? [lowBalance] : []).map(({ available, recentlySpent }) => ({
      icon: Wallet,
      isUrgent: true,
      title: t.lowBalance(dollars(available)),
      fix: t.lowBalanceFix(dollars(recentlySpent)),
      link: isAdmin
        ? { to: '/admin/balances', label: t.topUp }
        : { to: '/settings/usage', label: routing.providerLinks.insufficient_credits },
    })),
    ...bindings.map(({ binding, reason }) => ({
      icon: Split,
      isUrgent: true,
      title: t.cannotJudge(binding),
      fix: `${causes[reason]} ${fixes[reason]}`,
      link: { to: addressOf.binding(binding), label: t.openBinding },
    })),
    ...held.map(({ binding, count, forPerson }) => ({
      icon: Hourglass,
      isUrgent: forPerson > 0,
      title: t.held(number(count), binding),
      fix: forPerson > 0 ? t.heldForPerson(number(forPerson)) : routing.heldHint,
      link: { to: heldAddress(binding), label: t.reviewHeld },
    })),
    ...deadLetters.map(({ agent, count, lastError }) => ({
      icon: CircleAlert,
      isUrgent: true,
      title: t.dead(number(count), agent),
      fix: t.deadFix,
      detail: lastError,
      link: { to: deliveries('dead', agent), label: t.reviewDead },
    })),
    ...failingAgents.map(({ agent, count, lastError }) => ({
      icon: Send,
      isUrgent: false,
      title: t.failing(number(count), agent),
      fix: t.failingFix,
      detail: lastError,
      link: { to: deliveries('pending', agent), label: t.seeDeliveries },
    })),
    ...drift.map(({ binding }) => ({
      icon: TrendingUp,
      isUrgent: false,
      title: t.drifted(binding),
      fix: t.driftFix,
      link: { to: addressOf.watch(binding), label: t.seeDrift },
    })),
  ];
}
