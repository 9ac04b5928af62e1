import { Button, Code, Group, Paper, Text } from '@mantine/core';
import { Pencil, Plug, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { DeleteResource } from '../../resources/delete-resource';
import { type Resource, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { CopyButton } from '../../ui/copy';
import { openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Facts } from '../../ui/figures';
import { IconButton } from '../../ui/icon-button';
import { Loaded } from '../../ui/loaded';
import { Section } from '../../ui/section';
import { Time } from '../../ui/time';
import { ConnectorForm } from './connector-form';
import { type ConnectorWords, useConnectorWords } from './connector-words';
import { PLATFORMS } from './platforms';
import { RoutingPage } from './routing-page';
import { UsedBy } from './status';
import { useWords, type Words } from './words';

const ERROR_COLOUR: string = 'var(--mantine-color-error)';

export function ConnectorsPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  return (
    <RoutingPage
      actions={
        can('create') && (
          <Button leftSection={<Plus />} onClick={() => openDialog(t.newConnector, <ConnectorForm />, 'lg')}>
            {t.newConnector}
          </Button>
        )
      }
    >
      <Loaded query={useResources('connectors', { refetchInterval: 5000 })}>
        {(connectors) =>
          connectors.length > 0 ? (
            connectors.map((connector) => <ConnectorCard key={connector.metadata.name} connector={connector} />)
          ) : (
            <Paper>
              <Empty icon={Plug} title={t.noConnectors} description={t.noConnectorsHint} />
            </Paper>
          )
        }
      </Loaded>
    </RoutingPage>
  );
}

function ConnectorCard({ connector }: { connector: Resource<'connectors'> }): ReactNode {
  const t: Words = useWords();
  const words: ConnectorWords = useConnectorWords();
  const { can } = useSession();
  const { name } = connector.metadata;
  const { webhookUrl, lastEventAt, lastRefusal, lastIgnored, lastAccessFailure, lastReplyFailure, problems, usedBy } =
    connector.status;
  const edit = (): void => openDialog(t.editNamed(name), <ConnectorForm before={connector} />, 'lg');
  return (
    <Section
      title={name}
      description={PLATFORMS[connector.spec.platform].name ?? t.generic}
      actions={
        <>
          {can('update') && <IconButton icon={Pencil} label={t.editNamed(name)} onClick={edit} />}
          {can('delete') && <DeleteResource kind="connectors" name={name} consequence={t.deleteConnector} />}
        </>
      }
    >
      <Facts
        facts={[
          [words.problems, problems?.length ? <Text c={ERROR_COLOUR}>{problems.join('. ')}</Text> : null],
          [
            t.address,
            webhookUrl && (
              <Group gap={4} wrap="nowrap" my={-3}>
                <Code style={{ overflowWrap: 'anywhere' }}>{webhookUrl}</Code>
                <CopyButton value={webhookUrl} />
              </Group>
            ),
          ],
          [t.lastEvent, lastEventAt ? <Time key="at" at={lastEventAt} /> : t.nothingReceived],
          [t.lastRefusal, lastRefusal && <HookNote {...lastRefusal} colour={ERROR_COLOUR} />],
          [words.lastAccessFailure, lastAccessFailure && <HookNote {...lastAccessFailure} colour={ERROR_COLOUR} />],
          [words.lastReplyFailure, lastReplyFailure && <HookNote {...lastReplyFailure} colour={ERROR_COLOUR} />],
          [t.lastIgnored, lastIgnored && <HookNote {...lastIgnored} />],
          [t.usedBy, <UsedBy key="uses" uses={usedBy} />],
        ]}
      />
    </Section>
  );
}

function HookNote({ at, cause, colour }: Schemas['HookNoteDto'] & { colour?: string }): ReactNode {
  return (
    <Text c={colour}>
      <Time at={at} /> {cause}
    </Text>
  );
}
