import { Badge, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFormats } from '../../../language/formats';
import { DataTable } from '../../../ui/table';
import { useWords, type Words } from '../words';
import { columnNamed, type FileColumn, type FilePreview } from './upload';

const ROWS_SHOWN: number = 5;
const COLUMNS_SHOWN: number = 4;
const VALUES_SHOWN: number = 12;

interface FilePreviewTableProps {
  readonly preview: FilePreview;
  /** The names of the columns that will be read. */
  readonly chosen: readonly string[];
  readonly labelColumn: string;
}

export function FilePreviewTable({ preview, chosen, labelColumn }: FilePreviewTableProps): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const { format, rows, columns } = preview;
  const isChosen = ({ name }: FileColumn): boolean => name !== '' && chosen.includes(name);
  const shown: FileColumn[] = [...columns.filter(isChosen), ...columns.filter((column) => !isChosen(column))];
  const labels: FileColumn['values'] | undefined = labelColumn ? columnNamed(preview, labelColumn)?.values : undefined;
  return (
    <Paper>
      <Group px="md" py="xs" gap={6}>
        <Text fw={500} mr="xs">
          {t.previewed(format.toUpperCase(), number(rows))}
        </Text>
        {labels === null && <Text c="dimmed">{t.tooManyValues}</Text>}
        {labels?.slice(0, VALUES_SHOWN).map(({ value, rows: count }) => (
          <Badge key={value} color={value ? 'indigo' : 'gray'} maw={200}>
            {value || t.noLabel} · {number(count)}
          </Badge>
        ))}
        {labels && labels.length > VALUES_SHOWN && '…'}
      </Group>
      <DataTable<number>
        label={t.preview}
        rows={Array.from({ length: Math.min(rows, ROWS_SHOWN) }, (_, index) => index)}
        rowKey={(index) => index}
        columns={shown.slice(0, COLUMNS_SHOWN).map((column) => ({
          title: column.name || t.unnamed,
          wide: !isChosen(column),
          cell: (index): ReactNode => (
            <Text lineClamp={1} c={isChosen(column) ? undefined : 'dimmed'} style={{ overflowWrap: 'anywhere' }}>
              {column.sample[index]}
            </Text>
          ),
        }))}
      />
    </Paper>
  );
}
