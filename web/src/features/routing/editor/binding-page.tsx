import { Button } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, type NavigateFunction, useNavigate, useParams } from 'react-router';
import { DeleteResource } from '../../../resources/delete-resource';
import { addressOf } from '../../../resources/links';
import { type Resource, useResource, useResources } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { NoAccess } from '../../../shell/dead-ends';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import { BindingAlerts, BindingBadges } from '../binding-status';
import { useWordsOfUse } from '../uses/uses';
import { BindingEditor } from './binding-editor';
import { useWords, type Words } from './words';

export function BindingPage(): ReactNode {
  const t: Words = useWords();
  const wordsOf: ReturnType<typeof useWordsOfUse> = useWordsOfUse();
  const { can } = useSession();
  const navigate: NavigateFunction = useNavigate();
  const name: string = useParams().name!;
  const query: UseQueryResult<Resource<'bindings'>> = useResource('bindings', name, { refetchInterval: 5000 });
  const { spec, status } = query.data ?? {};
  return (
    <Page
      title={name}
      back={{ to: '/routing', label: t.routing }}
      description={spec && `${wordsOf(spec).name} · ${wordsOf(spec).hint}`}
      badges={query.data && <BindingBadges binding={query.data} />}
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
              <DeleteResource
                kind="bindings"
                name={name}
                consequence={t.deleteBinding(status!.heldEvents)}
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
            <BindingAlerts binding={binding} />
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
          {(agents) => <BindingEditor binding={binding} decisions={decisions} agents={agents} />}
        </Loaded>
      )}
    </Loaded>
  );
}
