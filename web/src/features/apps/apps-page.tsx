import { Badge, Box, Button, Paper, Progress, Stack, Text } from '@mantine/core';
import { AppWindow, KeyRound, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormats } from '../../language/formats';
import { DeleteResource } from '../../resources/delete-resource';
import { type Resource, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { IconButton } from '../../ui/icon-button';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { DataTable, RowActions } from '../../ui/table';
import { TimeOrNever } from '../../ui/time';
import { AppForm } from './app-form';
import { RenewForm } from './app-token';
import { AppsFrame } from './apps-frame';
import { useWords, type Words } from './words';

type App = Resource<'apps'>;

const COLOURS: Readonly<Record<App['status']['state'], string>> = {
  ready: 'green',
  expired: 'gray',
  access_revoked: 'red',
  budget_spent: 'yellow',
  budget_too_small: 'red',
};

export function AppsPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  return (
    <AppsFrame
      actions={
        can('create') && (
          <Button leftSection={<Plus />} onClick={() => openDialog(t.newApp, <AppForm />, 'lg')}>
            {t.newApp}
          </Button>
        )
      }
    >
      <Paper>
        <Loaded query={useResources('apps', { refetchInterval: 10_000 })}>
          {(all) => (
            <DataTable<App>
              label={t.title}
              rows={all}
              rowKey={({ metadata }) => metadata.name}
              empty={<Empty icon={AppWindow} title={t.noApps} description={t.noAppsHint} />}
              columns={[
                { title: t.name, cell: (app) => <NameAndState app={app} /> },
                { title: t.spent, cell: (app) => <Spent app={app} /> },
                { title: t.lastUsed, wide: true, cell: ({ status }) => <TimeOrNever at={status.lastUsedAt} /> },
                can('update') && { title: t.actions, right: true, cell: (app) => <Actions app={app} /> },
              ]}
            />
          )}
        </Loaded>
      </Paper>
    </AppsFrame>
  );
}

function NameAndState({ app: { metadata, spec, status } }: { app: App }): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  const { state, models, problems, spent, oldTokenExpiresAt, warnings = [] } = status;
  const gone: string[] = models.filter(({ id }) => id === undefined).map(({ name }) => name);
  const closed: string[] = models.filter(({ id, problem }) => id && problem).map(({ name }) => name);
  const notes: (string | false | undefined)[] = [
    gone.length > 0 && t.modelsGone(gone.join(', ')),
    closed.length > 0 && t.cannotCall(closed.join(', ')),
    problems.length > gone.length + closed.length && t.cannotAsk,
    state === 'budget_too_small' && t.tooSmall,
    state === 'budget_spent' && t.opensAt(time(spent.resetsAt)),
    oldTokenExpiresAt && t.oldTokenUntil(time(oldTokenExpiresAt)),
    ...warnings.map(t.failures.problem),
  ];
  return (
    <>
      <Named
        name={metadata.name}
        to={`/apps/calls?${new URLSearchParams({ app: metadata.name })}`}
        detail={spec.description}
      />
      <Box mt={2}>
        <Badge color={COLOURS[state]}>{t.states[state]}</Badge>
      </Box>
      {notes.filter(Boolean).map((note, index) => (
        <Text key={index} size="xs" c="dimmed">
          {note}
        </Text>
      ))}
    </>
  );
}

function Spent({
  app: {
    spec: { budget },
    status: { spent },
  },
}: {
  app: App;
}): ReactNode {
  const t: Words = useWords();
  const { number, dollars } = useFormats();
  const against = (used: number, limit: number | undefined, format: (value: number) => string): string =>
    limit === undefined ? format(used) : t.outOf(format(used), format(limit));
  return (
    <Stack gap={2} maw={240}>
      <Text size="xs" c="dimmed">
        {t.thisPeriod[spent.period]}
      </Text>
      <Meter
        label={t.callCount(against(spent.calls, budget?.calls, number))}
        used={spent.calls}
        limit={budget?.calls}
      />
      {(spent.dollars > 0 || budget?.dollars !== undefined) && (
        <Meter label={against(spent.dollars, budget?.dollars, dollars)} used={spent.dollars} limit={budget?.dollars} />
      )}
    </Stack>
  );
}

function Meter({ label, used, limit }: { label: string; used: number; limit?: number }): ReactNode {
  const share: number = limit ? Math.min(used / limit, 1) : 1;
  return (
    <div>
      <Text size="sm">{label}</Text>
      {limit !== undefined && (
        <Progress aria-label={label} size="sm" value={share * 100} color={share < 0.8 ? 'indigo' : 'yellow'} />
      )}
    </div>
  );
}

function Actions({ app }: { app: App }): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { name } = app.metadata;
  return (
    <RowActions>
      <IconButton
        icon={Pencil}
        label={t.editNamed(name)}
        onClick={() => openDialog(t.editNamed(name), <AppForm before={app} />, 'lg')}
      />
      {can('create') && (
        <IconButton
          icon={KeyRound}
          label={t.renewNamed(name)}
          onClick={() => openDialog(t.renewNamed(name), <RenewForm name={name} />)}
        />
      )}
      {can('delete') && <DeleteResource kind="apps" name={name} consequence={t.deleteApp} />}
    </RowActions>
  );
}
