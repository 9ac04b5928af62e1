import { Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { useSession } from '../../../session/session';
import { DeleteButton } from '../../../ui/dialogs';
import { Empty } from '../../../ui/empty';
import { PagedTable } from '../../../ui/table';
import { useWords, type Words } from '../words';
import { useOpenDataset } from './open-dataset';
import { RowLabel } from './row-label';

export function RowsTab(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { name, labels } = useOpenDataset();
  const remove = (id: number): Promise<unknown> =>
    api.DELETE('/api/v1/namespaces/{namespace}/datasets/{name}/rows/{id}', {
      params: { path: { namespace, name, id } },
    });
  return (
    <Paper>
      <PagedTable<Schemas['DatasetRowDto']>
        label={t.rows}
        queryKey={['rows', namespace, name]}
        load={(query) =>
          api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/rows', {
            params: { path: { namespace, name }, query },
          })
        }
        rowKey={({ id }) => id}
        empty={<Empty title={t.noRows} description={t.noRowsHint} />}
        columns={[
          { title: t.text, cell: ({ text }) => <Text lineClamp={3}>{text}</Text> },
          { title: t.label, cell: (row) => <RowLabel dataset={name} labels={labels} row={row} /> },
          can('update') && {
            title: t.actions,
            right: true,
            cell: ({ id, text }) => (
              <DeleteButton name={t.row(id)} consequence={text.slice(0, 200)} send={() => remove(id)} />
            ),
          },
        ]}
      />
    </Paper>
  );
}
