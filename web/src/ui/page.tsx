import { Anchor, Box, Group, Stack, Tabs, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, type NavigateFunction, useLocation, useNavigate } from 'react-router';

export interface PageLink {
  readonly to: string;
  readonly label: string;
}

interface PageProps {
  readonly title: string;
  readonly description?: ReactNode;
  /** Beside the title, such as a status. */
  readonly badges?: ReactNode;
  readonly actions?: ReactNode;
  readonly back?: PageLink;
  /** Each has an address of its own. The longest that starts the current one is selected. */
  readonly tabs?: readonly PageLink[];
  readonly children: ReactNode;
}

export function Page({ title, description, badges, actions, back, tabs, children }: PageProps): ReactNode {
  useDocumentTitle(`${title} · Verdict`);
  const content: ReactNode = <Stack gap="lg">{children}</Stack>;
  return (
    <Stack gap="lg">
      <Group justify="space-between" align="flex-end">
        <Box miw={0} flex="1 1 16rem">
          {back && (
            <Anchor
              component={Link}
              to={back.to}
              c="dimmed"
              display="inline-flex"
              style={{ alignItems: 'center', overflowWrap: 'anywhere' }}
            >
              <ChevronLeft />
              {back.label}
            </Anchor>
          )}
          <Group gap="xs">
            <Title order={1} maw="100%">
              {title}
            </Title>
            {badges}
          </Group>
          {description && (
            <Text c="dimmed" mt={2}>
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {tabs ? <PageTabs tabs={tabs}>{content}</PageTabs> : content}
    </Stack>
  );
}

function PageTabs({ tabs, children }: { tabs: readonly PageLink[]; children: ReactNode }): ReactNode {
  const navigate: NavigateFunction = useNavigate();
  const { pathname } = useLocation();
  const matching: PageLink[] = tabs.filter(({ to }) => pathname.startsWith(to));
  const current: PageLink | undefined = matching.toSorted((a, b) => b.to.length - a.to.length)[0] ?? tabs[0];
  // By position, since a tab's value becomes part of an element's id.
  const selected: string = String(tabs.indexOf(current!));
  return (
    <Tabs value={selected} onChange={(index) => void navigate(tabs[Number(index)]!.to)}>
      <Tabs.List>
        {tabs.map(({ to, label }, index) => (
          <Tabs.Tab key={to} value={String(index)}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={selected} pt="lg">
        {children}
      </Tabs.Panel>
    </Tabs>
  );
}
