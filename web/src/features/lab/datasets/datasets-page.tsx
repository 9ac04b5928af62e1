import { Button, Paper } from '@mantine/core';
import { FlaskConical, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useFormats } from '../../../language/formats';
import { addressOf } from '../../../resources/links';
import { useResources } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { Empty } from '../../../ui/empty';
import { Loaded } from '../../../ui/loaded';
import { Named } from '../../../ui/named';
import { DataTable } from '../../../ui/table';
import { Time } from '../../../ui/time';
import { LabPage } from '../lab-page';
import { useWords, type Words } from '../words';

export function DatasetsPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { number } = useFormats();
  return (
    <LabPage
      actions={
        can('create') && (
          <Button component={Link} to="/new/dataset" leftSection={<Plus />}>
            {t.newDataset}
          </Button>
        )
      }
    >
      <Paper>
        <Loaded query={useResources('datasets')}>
          {(datasets) => (
            <DataTable
              label={t.datasets}
              rows={datasets}
              rowKey={({ metadata }) => metadata.name}
              empty={<Empty icon={FlaskConical} title={t.noDatasets} description={t.noDatasetsHint} />}
              columns={[
                {
                  title: t.name,
                  cell: ({ metadata: { name }, spec }) => (
                    <Named name={name} to={addressOf.dataset(name)} detail={spec.description} />
                  ),
                },
                { title: t.decision, wraps: true, cell: ({ spec }) => spec.decision },
                { title: t.rows, right: true, cell: ({ status }) => number(status.rows) },
                { title: t.created, right: true, wide: true, cell: ({ status }) => <Time at={status.createdAt} /> },
              ]}
            />
          )}
        </Loaded>
      </Paper>
    </LabPage>
  );
}
