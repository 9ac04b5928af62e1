import { Avatar, Box, Divider, Group, NavLink, Select, Stack, Text } from '@mantine/core';
import { BookOpen, LogOut, User, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, matchRoutes, useLocation } from 'react-router';
import { setToken } from '../api/token';
import { FEATURES } from '../features/features';
import { useLanguage } from '../language/language';
import { PERSONAL, type Session, teamLabel, useSession } from '../session/session';
import { IconButton } from '../ui/icon-button';
import { Brand } from './brand';
import type { Feature } from './feature';
import { Preferences } from './preferences';
import { useWords, type Words } from './words';

export function Navigation({ onLeave }: { onLeave: () => void }): ReactNode {
  const t: Words = useWords();
  const [language] = useLanguage();
  const session: Session = useSession();
  const { pathname } = useLocation();
  const current: Feature | undefined = FEATURES.find(({ routes }) => matchRoutes(routes, pathname));
  return (
    <Stack h="100%" gap="sm" style={{ overflowY: 'auto' }}>
      <Box p={6} visibleFrom="sm">
        <Brand />
      </Box>
      <Select
        aria-label={t.namespace}
        leftSection={session.isTeam ? <Users /> : <User />}
        data={[
          { value: PERSONAL, label: t.personal },
          ...session.teams.map((team) => ({ value: team.name, label: teamLabel(team, session.teams) })),
        ]}
        value={session.namespace}
        onChange={(namespace) => {
          session.switchTo(namespace!, current?.path ?? '/playground');
          onLeave();
        }}
      />
      <Stack gap={2} flex={1}>
        {FEATURES.filter(({ isOpenTo }) => isOpenTo?.(session) !== false).map((feature) => (
          <NavLink
            key={feature.path}
            component={Link}
            to={feature.path}
            label={feature.label[language]}
            leftSection={<feature.icon />}
            aria-current={feature === current ? 'page' : undefined}
            onClick={onLeave}
          />
        ))}
      </Stack>
      <NavLink href="/docs" target="_blank" label={t.apiReference} leftSection={<BookOpen />} c="dimmed" />
      <Preferences />
      <Divider color="var(--line-colour)" />
      <Group gap="xs" wrap="nowrap">
        <Avatar size={30} color="indigo" aria-hidden>
          <User />
        </Avatar>
        <Box flex={1} miw={0}>
          <Text fw={500} truncate>
            {session.user.user_name}
          </Text>
          {session.isTeam && (
            <Text size="xs" c="dimmed">
              {t.roles[session.role]}
            </Text>
          )}
        </Box>
        <IconButton icon={LogOut} label={t.signOut} onClick={() => setToken(null)} />
      </Group>
    </Stack>
  );
}
