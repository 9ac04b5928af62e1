import { Button, Text } from '@mantine/core';
import { Bot, KeyRound, Pencil, Plus, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, dataOf } from '../../api/client';
import { DeleteResource } from '../../resources/delete-resource';
import { type Resource, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { confirmAction, openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { IconButton } from '../../ui/icon-button';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { DataTable, RowActions } from '../../ui/table';
import { AgentForm, showAgentSecrets } from './agent-form';
import { DaemonForm, showDaemonToken } from './daemon-form';
import { RoutingPage } from './routing-page';
import { StatusBadge, UsedBy } from './status';
import { useWords, type Words } from './words';

type Agent = Resource<'agents'>;
type Daemon = Resource<'daemons'>;

export function AgentsPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  return (
    <RoutingPage
      actions={
        can('create') && (
          <Button leftSection={<Plus />} onClick={() => openDialog(t.newAgent, <AgentForm />, 'lg')}>
            {t.newAgent}
          </Button>
        )
      }
    >
      <Section title={t.agents} description={t.agentsHint} flush>
        <Loaded query={useResources('agents')}>
          {(agents) => (
            <DataTable<Agent>
              label={t.agents}
              rows={agents}
              rowKey={({ metadata }) => metadata.name}
              empty={<Empty icon={Bot} title={t.noAgents} />}
              columns={[
                { title: t.name, cell: nameOf },
                {
                  title: t.receivesAt,
                  wide: true,
                  cell: (agent) => (
                    <Text lineClamp={2} style={{ overflowWrap: 'anywhere' }}>
                      {receiverOf(agent, t)}
                    </Text>
                  ),
                },
                { title: t.usedBy, wide: true, cell: ({ status }) => <UsedBy uses={status.usedBy} /> },
                can('update') && { title: t.actions, right: true, cell: (agent) => <AgentActions agent={agent} /> },
              ]}
            />
          )}
        </Loaded>
      </Section>
      <Daemons />
    </RoutingPage>
  );
}

function Daemons(): ReactNode {
  const t: Words = useWords();
  const isOwner: boolean = useSession().can('administer');
  return (
    <Section
      title={t.daemons}
      description={t.daemonsHint}
      flush
      actions={
        isOwner && (
          <Button
            variant="default"
            size="xs"
            leftSection={<Plus />}
            onClick={() => openDialog(t.newDaemon, <DaemonForm />)}
          >
            {t.newDaemon}
          </Button>
        )
      }
    >
      <Loaded query={useResources('daemons', { refetchInterval: 5000 })}>
        {(daemons) => (
          <DataTable<Daemon>
            label={t.daemons}
            rows={daemons}
            rowKey={({ metadata }) => metadata.name}
            empty={<Empty icon={Server} title={t.noDaemons} />}
            columns={[
              { title: t.name, cell: nameOf },
              { title: t.status, cell: ({ status }) => <DaemonStatus {...status} /> },
              { title: t.agents, wide: true, cell: ({ status }) => <UsedBy uses={status.usedBy} /> },
              isOwner && { title: t.actions, right: true, cell: (daemon) => <DaemonActions daemon={daemon} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function receiverOf({ spec: { webhook, daemon } }: Agent, t: Words): string {
  return webhook?.url ?? (daemon === undefined ? t.receivers.none : `${t.daemon} · ${daemon}`);
}

function nameOf({ metadata, spec }: Agent | Daemon): ReactNode {
  return <Named name={metadata.name} detail={spec.description} />;
}

function DaemonStatus({ state, message }: Daemon['status']): ReactNode {
  const t: Words = useWords();
  return (
    <>
      <StatusBadge state={state} />
      {state !== 'ready' && (
        <Text size="xs" c="dimmed" mt={2}>
          {state === 'unsupported' ? message : `${t.causes[state]} ${t.fixes[state]}`}
        </Text>
      )}
    </>
  );
}

function AgentActions({ agent }: { agent: Agent }): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { name } = agent.metadata;
  const edit = (): void => openDialog(t.editNamed(name), <AgentForm before={agent} />, 'lg');
  return (
    <RowActions>
      <IconButton icon={Pencil} label={t.editNamed(name)} onClick={edit} />
      {can('create') && <RenewButton kind="agents" name={name} show={showAgentSecrets} />}
      {can('delete') && <DeleteResource kind="agents" name={name} consequence={t.deleteAgent} />}
    </RowActions>
  );
}

function DaemonActions({ daemon }: { daemon: Daemon }): ReactNode {
  const t: Words = useWords();
  const { name } = daemon.metadata;
  const edit = (): void => openDialog(t.editNamed(name), <DaemonForm before={daemon} />);
  return (
    <RowActions>
      <IconButton icon={Pencil} label={t.editNamed(name)} onClick={edit} />
      <RenewButton kind="daemons" name={name} show={showDaemonToken} />
      <DeleteResource kind="daemons" name={name} consequence={t.deleteDaemon} />
    </RowActions>
  );
}

interface RenewButtonProps {
  readonly kind: 'agents' | 'daemons';
  readonly name: string;
  readonly show: (name: string, secrets: Record<string, string>, t: Words) => void;
}

function RenewButton({ kind, name, show }: RenewButtonProps): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const ask = (): void => {
    let secrets: Record<string, string>;
    confirmAction(t.renewNamed(name), {
      consequence: t.renewConsequence,
      label: t.renew,
      send: async () => {
        const { status } = await dataOf<Agent | Daemon>(
          api.POST(`/api/v1/namespaces/{namespace}/${kind}/{name}/renew-secrets`, {
            params: { path: { namespace, name } },
          }) as Promise<{ data?: Agent | Daemon }>,
        );
        secrets = status.secrets!;
      },
      onDone: () => show(name, secrets, t),
    });
  };
  return <IconButton icon={KeyRound} label={t.renewNamed(name)} onClick={ask} />;
}
