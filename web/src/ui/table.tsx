import { Box, type BoxProps, Button, Center, Group, Pagination, Table, Text } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { type QueryKey, useInfiniteQuery, type UseQueryResult } from '@tanstack/react-query';
import { type Key, type ReactNode, useEffect } from 'react';
import { dataOf } from '../api/client';
import { useApi } from '../api/queries';
import { type CommonWords, useCommonWords } from '../language/words';
import { Empty } from './empty';
import { Loaded } from './loaded';

const PAGE_SIZE: number = 25;

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  /** For figures and buttons. */
  readonly right?: boolean;
  /** Left out on a narrow screen. */
  readonly wide?: boolean;
  /** For a name or a text that may be one long word. The first column always does. */
  readonly wraps?: boolean;
}

interface TableProps<Row> {
  readonly label: string;
  /** `false` stands for a column that this user is not offered. */
  readonly columns: readonly (Column<Row> | false)[];
  readonly rowKey: (row: Row) => Key;
  readonly empty?: ReactNode;
}

interface LoadingTableProps<Row, Query, Reply> extends TableProps<Row> {
  readonly queryKey: QueryKey;
  readonly load: (query: Query) => Promise<{ data?: Reply & { items: Row[] } }>;
  readonly refetchInterval?: number;
}

export function DataTable<Row>({
  label,
  columns,
  rows,
  rowKey,
  empty,
}: TableProps<Row> & { rows: readonly Row[] }): ReactNode {
  const t: CommonWords = useCommonWords();
  if (rows.length === 0) return empty ?? <Empty title={t.nothingHere} />;
  const shown: Column<Row>[] = columns.filter((column) => column !== false);
  const layout = ({ right, wide }: Column<Row>): BoxProps => ({
    ta: right ? 'right' : undefined,
    visibleFrom: wide ? 'md' : undefined,
  });
  return (
    <Box role="group" aria-label={label} tabIndex={0} style={{ overflowX: 'auto' }}>
      <Table aria-label={label} horizontalSpacing="var(--cell-spacing)" verticalSpacing="xs">
        <Table.Thead>
          <Table.Tr>
            {shown.map((column, index) => (
              <Table.Th key={index} {...layout(column)}>
                {column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={rowKey(row)}>
              {shown.map((column, index) => (
                <Table.Td key={index} maw={420} mod={{ wraps: index === 0 || column.wraps }} {...layout(column)}>
                  {column.cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Box>
  );
}

/** For a list that takes `page` and `limit`. Each `queryKey` remembers its page, until the tab is closed. */
export function PagedTable<Row>({
  queryKey,
  load,
  refetchInterval,
  ...table
}: LoadingTableProps<Row, { page: number; limit: number }, { total: number }>): ReactNode {
  const t: CommonWords = useCommonWords();
  const list: string = JSON.stringify(queryKey);
  const [turned, setTurned] = useSessionStorage<Record<string, number>>({
    key: 'verdict.pages',
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const page: number = turned[list] ?? 1;
  const turnTo = (next: number): void => setTurned({ ...turned, [list]: next });
  const query: UseQueryResult<{ total: number; items: Row[] }> = useApi(
    [...queryKey, 'page', page],
    () => load({ page, limit: PAGE_SIZE }),
    {
      refetchInterval,
      placeholderData: (previous) => previous,
    },
  );
  const pages: number = Math.max(1, Math.ceil((query.data?.total ?? Infinity) / PAGE_SIZE));
  // The last row of the last page was deleted.
  useEffect(() => {
    if (page > pages && !query.isPlaceholderData) turnTo(pages);
  });
  return (
    <Loaded query={query}>
      {({ total, items }) => (
        <>
          <DataTable {...table} rows={items} />
          {pages > 1 && (
            <Group justify="space-between" px="md" py="sm">
              <Text size="xs" c="dimmed">
                {t.totalRows(total)}
              </Text>
              <Pagination
                size="sm"
                total={pages}
                value={page}
                onChange={turnTo}
                data-repeatable
                getItemProps={(number) => ({ 'aria-label': t.page(number) })}
                getControlProps={(control) => ({ 'aria-label': control === 'next' ? t.nextPage : t.previousPage })}
              />
            </Group>
          )}
        </>
      )}
    </Loaded>
  );
}

/** For a list that takes `cursor` and `limit`. */
export function CursorTable<Row>({
  queryKey,
  load,
  refetchInterval,
  ...table
}: LoadingTableProps<Row, { cursor?: number; limit: number }, { nextCursor: string | null }>): ReactNode {
  const t: CommonWords = useCommonWords();
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = useInfiniteQuery({
    queryKey: [...queryKey, 'cursor'],
    queryFn: ({ pageParam }) => dataOf(load({ cursor: pageParam, limit: PAGE_SIZE })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ nextCursor }) => (nextCursor === null ? null : Number(nextCursor)),
    refetchInterval,
  });
  return (
    <Loaded query={{ data, error, refetch }}>
      {({ pages }) => (
        <>
          <DataTable {...table} rows={pages.flatMap(({ items }) => items)} />
          {hasNextPage && (
            <Center p="sm">
              <Button variant="default" size="xs" loading={isFetchingNextPage} onClick={() => void fetchNextPage()}>
                {t.showMore}
              </Button>
            </Center>
          )}
        </>
      )}
    </Loaded>
  );
}

export function RowActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      {children}
    </Group>
  );
}
