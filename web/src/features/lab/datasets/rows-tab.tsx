import { Badge, Box, Paper, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../../api/client';
import { useSession } from '../../../session/session';
import { DeleteButton } from '../../../ui/dialogs';
import { Empty } from '../../../ui/empty';
import { SearchBox } from '../../../ui/search-box';
import { PagedTable } from '../../../ui/table';
import { useWords, type Words } from '../words';
import { useOpenDataset } from './open-dataset';
import { RowLabel } from './row-label';

export function RowsTab(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { name, labels, rows } = useOpenDataset();
  const [search, setSearch] = useState<string>();
  const remove = (id: number): Promise<unknown> =>
    api.DELETE('/api/v1/namespaces/{namespace}/datasets/{name}/rows/{id}', {
      params: { path: { namespace, name, id } },
    });
  return (
    <Paper>
      {rows > 0 && (
        <Box px="md" pt="sm" maw={340}>
          <SearchBox onSearch={setSearch} />
        </Box>
      )}
      <PagedTable<Schemas['DatasetRowDto']>
        label={t.rows}
        queryKey={['rows', namespace, name, search]}
        load={(page) =>
          api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/rows', {
            params: { path: { namespace, name }, query: { search, ...page } },
          })
        }
        rowKey={({ id }) => id}
        empty={search ? <Empty title={t.noRowFound} /> : <Empty title={t.noRows} description={t.noRowsHint} />}
        columns={[
          { title: t.text, cell: ({ text }) => <Text lineClamp={3}>{text}</Text> },
          {
            title: t.origin,
            wide: true,
            cell: ({ origin }) => <Badge color={origin === 'chosen' ? 'yellow' : 'gray'}>{t.origins[origin]}</Badge>,
          },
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
