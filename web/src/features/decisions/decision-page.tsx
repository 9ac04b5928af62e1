import { Alert, Badge } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type NavigateFunction, Outlet, useNavigate, useParams } from 'react-router';
import { DeleteResource } from '../../resources/delete-resource';
import { addressOf, LinkTo } from '../../resources/links';
import { useSession } from '../../session/session';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { type Binding, useBindingsOf } from './bindings';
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
  const { can } = useSession();
  const {
    metadata: { name, displayName },
    spec,
    status,
  } = decision;
  const address: string = addressOf.decision(name);
  const trouble: string | undefined =
    status.state === 'ready'
      ? t.repairs[status.provider ?? 'ready']
      : t.revoked(status.modelReference.name, status.tied ? status.savedBy : undefined);
  const toReview: Binding[] = useBindingsOf(decision).filter((binding) => binding.status.state === 'needs_review');
  return (
    <Page
      title={displayName || name}
      description={spec.description}
      back={{ to: '/decisions', label: t.title }}
      badges={
        <>
          <Badge color="gray">v{status.version}</Badge>
          <StatusBadge status={status} />
          {toReview.length > 0 && <Badge color="red">{t.bindingsStopped(toReview.length)}</Badge>}
        </>
      }
      actions={
        can('delete') && (
          <DeleteResource
            kind="decisions"
            name={name}
            consequence={t.deleteHint}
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
      {toReview.length > 0 && (
        <Alert color="red" p="sm" icon={<TriangleAlert />} title={t.bindingsNeedReview}>
          {toReview.map(({ metadata }) => (
            <LinkTo key={metadata.name} kind="binding" name={metadata.name} />
          ))}
        </Alert>
      )}
      <Outlet context={decision} />
    </Page>
  );
}
