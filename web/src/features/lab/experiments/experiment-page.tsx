import { Alert, Paper, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type NavigateFunction, Outlet, useNavigate, useParams } from 'react-router';
import { api, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { labelQuestion } from '../../../resources/answers';
import { addressOf } from '../../../resources/links';
import { type Resource, useResource } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { DeleteButton } from '../../../ui/dialogs';
import { ExportButton } from '../../../ui/export-button';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import { useVersion } from '../version';
import { useWords, type Words } from '../words';
import { useCause } from './cause';
import type { OpenExperiment } from './open-experiment';
import { isActive, ProgressBar, rowsLeftIn, StateBadge } from './progress';
import { RunButton } from './run-button';

type Experiment = Schemas['ExperimentDto'];

export function ExperimentPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const id: string = useParams().id!;
  const query: UseQueryResult<Experiment> = useApi<Experiment>(
    ['experiment', namespace, id],
    () =>
      api.GET('/api/v1/namespaces/{namespace}/experiments/{id}', { params: { path: { namespace, id: Number(id) } } }),
    { refetchInterval: ({ state: { data } }) => data !== undefined && isActive(data) && 700 },
  );
  const { data } = query;
  const address: string = addressOf.experiment(id);
  return (
    <Page
      title={t.experiment(id)}
      back={data ? { to: addressOf.dataset(data.dataset), label: data.dataset } : { to: '/lab', label: t.title }}
      description={
        data &&
        `${data.decision} · ${t.versionOf(data.version)} · ${data.model}${data.imported ? ` · ${t.imported}` : ''}`
      }
      badges={data && <StateBadge {...data} />}
      actions={data && <Actions experiment={data} />}
      tabs={[
        { to: address, label: t.report },
        { to: `${address}/threshold`, label: t.threshold },
        { to: `${address}/compare`, label: t.compare },
        { to: `${address}/rows`, label: t.rows },
      ]}
    >
      <Loaded query={query}>
        {(experiment) => (
          <>
            {experiment.state === 'stopped' && <WhyStopped {...experiment} />}
            {(isActive(experiment) || rowsLeftIn(experiment) > 0) && (
              <Paper p="md">
                <ProgressBar {...experiment} />
              </Paper>
            )}
            <Tab key={id} experiment={experiment} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function WhyStopped({ failed, reason, message }: Experiment): ReactNode {
  const t: Words = useWords();
  const cause: string | undefined = useCause()(reason);
  return (
    <Alert
      color={failed ? 'red' : 'yellow'}
      p="sm"
      title={[failed ? t.runFailed : t.runStopped, cause].filter(Boolean).join(' · ')}
    >
      <Text>{t.resumeAdvice}</Text>
      <Text size="xs" lang="en">
        {message}
      </Text>
    </Alert>
  );
}

function Tab({ experiment }: { experiment: Experiment }): ReactNode {
  const { namespace } = useSession();
  const { id, decision: name, version, endedAt } = experiment;
  const dataset: UseQueryResult<Resource<'datasets'>> = useResource('datasets', experiment.dataset);
  const asked: UseQueryResult<Schemas['VersionDto']> = useVersion(name, version);
  const open = ({ spec }: Resource<'datasets'>, { question }: Schemas['VersionDto']): OpenExperiment => ({
    experiment,
    question,
    labels: labelQuestion(spec, question),
    path: { namespace, id },
    key: ['results', namespace, id, endedAt],
    refetchInterval: isActive(experiment) ? 4000 : undefined,
  });
  return (
    <Loaded query={dataset}>
      {(ofRows) => <Loaded query={asked}>{(ofQuestion) => <Outlet context={open(ofRows, ofQuestion)} />}</Loaded>}
    </Loaded>
  );
}

function Actions({ experiment }: { experiment: Experiment }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const navigate: NavigateFunction = useNavigate();
  const { id, dataset } = experiment;
  const params: { path: OpenExperiment['path'] } = { path: { namespace, id } };
  return (
    <>
      <ExportButton
        name={`${dataset}-${id}`}
        load={() => api.GET('/api/v1/namespaces/{namespace}/experiments/{id}/export', { params, parseAs: 'blob' })}
      />
      {can('delete') && (
        <DeleteButton
          name={t.experiment(id)}
          send={() => api.DELETE('/api/v1/namespaces/{namespace}/experiments/{id}', { params })}
          onDone={() => navigate(addressOf.dataset(dataset))}
        />
      )}
      <RunButton experiment={experiment} />
    </>
  );
}
