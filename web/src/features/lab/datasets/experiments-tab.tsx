import { Group, Paper, Text } from '@mantine/core';
import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { addressOf } from '../../../resources/links';
import { useSession } from '../../../session/session';
import { Empty } from '../../../ui/empty';
import { Named } from '../../../ui/named';
import { CursorTable } from '../../../ui/table';
import { Time } from '../../../ui/time';
import { isActive, ProgressBar, StateBadge } from '../experiments/progress';
import { RunButton } from '../experiments/run-button';
import { useWords, type Words } from '../words';
import { useOpenDataset } from './open-dataset';

export function ExperimentsTab(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { dollars } = useFormats();
  const { name: dataset, rows } = useOpenDataset();
  return (
    <Paper>
      <CursorTable<Schemas['ExperimentDto']>
        label={t.experiments}
        queryKey={['experiments', namespace, dataset]}
        load={(page) =>
          api.GET('/api/v1/namespaces/{namespace}/experiments', {
            params: { path: { namespace }, query: { dataset, ...page } },
          })
        }
        refetchInterval={2000}
        rowKey={({ id }) => id}
        empty={
          rows === 0 ? (
            <Empty title={t.noRows} description={t.noRowsHint} />
          ) : (
            <Empty icon={FlaskConical} title={t.noExperiments} description={t.noExperimentsHint} />
          )
        }
        columns={[
          {
            title: t.name,
            cell: ({ id, model, version }) => (
              <Named
                name={t.experiment(id)}
                to={addressOf.experiment(id)}
                detail={`${model} · ${t.versionOf(version)}`}
              />
            ),
          },
          {
            title: t.status,
            cell: (experiment) =>
              isActive(experiment) ? (
                <Group gap="xs">
                  <ProgressBar {...experiment} />
                  <RunButton experiment={experiment} size="xs" />
                </Group>
              ) : (
                <StateBadge {...experiment} />
              ),
          },
          {
            title: t.cost,
            right: true,
            wide: true,
            cell: ({ cost }) => (cost === null ? <Text c="dimmed">{t.unknown}</Text> : dollars(cost)),
          },
          { title: t.created, right: true, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
        ]}
      />
    </Paper>
  );
}
