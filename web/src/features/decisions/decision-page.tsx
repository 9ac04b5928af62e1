import { Alert, Badge } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type NavigateFunction, Outlet, useNavigate, useParams } from 'react-router';
import { api } from '../../api/client';
import { addressOf } from '../../resources/links';
import { useSession } from '../../session/session';
import { DeleteButton } from '../../ui/dialogs';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { type OpenDecision, useOpenDecision } from './decision';
import { StatusBadge } from './status-badge';
import { useWords, type Words } from './words';

export function DecisionPage(): ReactNode {
  const name: string = useParams().name!;
  return (
    <Loaded query={useOpenDecision(name)}>{(decision) => <DecisionFrame key={name} decision={decision} />}</Loaded>
  );
}

function DecisionFrame({ decision }: { decision: OpenDecision }): ReactNode {
  const t: Words = useWords();
  const navigate: NavigateFunction = useNavigate();
  const { namespace, can } = useSession();
  const {
    metadata: { name, displayName },
    spec,
    status,
  } = decision;
  const address: string = addressOf.decision(name);
  const trouble: string | undefined =
    status.provider && status.provider !== 'ready' ? t.repairs[status.provider] : status.message;
  return (
    <Page
      title={displayName || name}
      description={spec.description}
      back={{ to: '/decisions', label: t.title }}
      badges={
        <>
          <Badge color="gray">v{status.version}</Badge>
          <StatusBadge status={status} />
        </>
      }
      actions={
        can('delete') && (
          <DeleteButton
            name={name}
            consequence={t.deleteHint}
            send={() =>
              api.DELETE('/api/v1/namespaces/{namespace}/decisions/{name}', { params: { path: { namespace, name } } })
            }
            onDone={() => navigate('/decisions')}
          />
        )
      }
      tabs={[
        { to: address, label: t.editor },
        { to: `${address}/versions`, label: t.versions },
        { to: `${address}/use`, label: t.use },
      ]}
    >
      {trouble && (
        <Alert color="yellow" p="sm" icon={<TriangleAlert />}>
          {trouble}
        </Alert>
      )}
      <Outlet context={decision} />
    </Page>
  );
}
