import { Alert, AppShell, Box, Burger, Button, Group } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import { ModalsProvider } from '@mantine/modals';
import type { ReactNode } from 'react';
import { Outlet, ScrollRestoration } from 'react-router';
import { useSession } from '../session/session';
import { useAskedNamespace } from '../session/session-provider';
import { Brand } from './brand';
import { Navigation } from './navigation';
import { OutOfDate } from './out-of-date';
import { useWords, type Words } from './words';

export function Shell(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const asked: string = useAskedNamespace() ?? namespace;
  const [isOpen, { toggle, close }] = useDisclosure();
  const isWide: boolean = useMediaQuery('(min-width: 48em)', true, { getInitialValueInEffect: false });
  return (
    <ModalsProvider modalProps={{ closeButtonProps: { 'aria-label': t.close }, closeOnClickOutside: false }}>
      <Button className="skip-link" onClick={() => document.querySelector('main')!.focus()}>
        {t.skipToContent}
      </Button>
      <AppShell
        header={{ height: isWide ? 0 : 52 }}
        navbar={{ width: 224, breakpoint: 'sm', collapsed: { mobile: !isOpen } }}
        padding={isWide ? 'xl' : 'md'}
      >
        {!isWide && (
          <AppShell.Header>
            <Group h="100%" px="md" justify="space-between">
              <Brand />
              <Burger opened={isOpen} onClick={toggle} size="sm" aria-label={t.navigation} aria-expanded={isOpen} />
            </Group>
          </AppShell.Header>
        )}
        <AppShell.Navbar p="sm" aria-label={t.navigation} inert={!isWide && !isOpen}>
          <Navigation onLeave={close} />
        </AppShell.Navbar>
        <AppShell.Main tabIndex={-1}>
          <Box maw={1280} mx="auto">
            {asked !== namespace && (
              <Alert color="yellow" mb="md">
                {t.notAMember(asked)}
              </Alert>
            )}
            <OutOfDate />
            <Outlet />
            <ScrollRestoration />
          </Box>
        </AppShell.Main>
      </AppShell>
    </ModalsProvider>
  );
}
