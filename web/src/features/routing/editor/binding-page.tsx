import { Badge, Button } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, type NavigateFunction, useNavigate, useParams } from 'react-router';
import { addressOf } from '../../../resources/links';
import { namesOf, type Resource, useResource, useResources, useWrites } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { NoAccess } from '../../../shell/dead-ends';
import { DeleteButton } from '../../../ui/dialogs';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import { StatusAlert, StatusBadge } from '../status';
import { useWords as useRoutingWords } from '../words';
import { BindingEditor } from './binding-editor';
import { useWords, type Words } from './words';

export function BindingPage(): ReactNode {
  const t: Words = useWords();
  const { uses, observing } = useRoutingWords();
  const { can } = useSession();
  const { remove } = useWrites('bindings');
  const navigate: NavigateFunction = useNavigate();
  const name: string = useParams().name!;
  // The editor starts from what it is first given, so that must not come from the cache.
  const query: UseQueryResult<Resource<'bindings'>> = useResource('bindings', name, {
    gcTime: 0,
    refetchInterval: 10_000,
  });
  const { spec, status } = query.data ?? {};
  return (
    <Page
      title={name}
      back={{ to: '/routing', label: t.routing }}
      description={spec && `${uses[spec.use]} · ${t.useHints[spec.use]}`}
      badges={
        <>
          {status && <StatusBadge state={status.state} />}
          {spec?.mode === 'observe' && <Badge>{observing}</Badge>}
        </>
      }
      actions={
        spec && (
          <>
            <Button component={Link} to={`/evaluations?binding=${encodeURIComponent(name)}`} variant="default">
              {t.evaluations}
            </Button>
            {spec.decision && (
              <Button component={Link} to={addressOf.watch(name)} variant="default">
                {t.watch}
              </Button>
            )}
            {can('delete') && (
              <DeleteButton
                name={name}
                consequence={t.deleteBinding}
                send={() => remove(name)}
                onDone={() => navigate('/routing')}
              />
            )}
          </>
        )
      }
    >
      <Loaded query={query}>
        {(binding) => (
          <>
            <StatusAlert binding={binding} />
            <EditorWithChoices key={name} binding={binding} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function NewBindingPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  if (!can('create')) return <NoAccess />;
  return (
    <Page title={t.newBinding} back={{ to: '/routing', label: t.routing }}>
      <EditorWithChoices />
    </Page>
  );
}

function EditorWithChoices({ binding }: { binding?: Resource<'bindings'> }): ReactNode {
  const decisionsQuery: UseQueryResult<Resource<'decisions'>[]> = useResources('decisions');
  const agentsQuery: UseQueryResult<Resource<'agents'>[]> = useResources('agents');
  return (
    <Loaded query={{ ...decisionsQuery, data: decisionsQuery.isFetchedAfterMount ? decisionsQuery.data : undefined }}>
      {(decisions) => (
        <Loaded query={agentsQuery}>
          {(agents) => <BindingEditor binding={binding} decisions={decisions} agents={namesOf(agents)} />}
        </Loaded>
      )}
    </Loaded>
  );
}
