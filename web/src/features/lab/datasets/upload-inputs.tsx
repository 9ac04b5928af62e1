import { Badge, FileInput, Group, Paper, Select, SimpleGrid, Text } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { useSession } from '../../../session/session';
import { messageOf } from '../../../ui/failure';
import { Loading } from '../../../ui/loaded';
import { DataTable } from '../../../ui/table';
import { useWords, type Words } from '../words';
import { guessColumns, NO_UPLOAD, previewOf, type Upload } from './upload';

const ENCODINGS: readonly string[] = [
  'utf-8',
  'utf-16',
  'windows-1252',
  'windows-1251',
  'gbk',
  'big5',
  'shift_jis',
  'euc-kr',
];
const ROWS_SHOWN: number = 5;
const COLUMNS_SHOWN: number = 8;
const VALUES_SHOWN: number = 12;

type Column = Schemas['ColumnPreviewDto'];

interface UploadInputsProps {
  readonly form: Pick<UseFormReturnType<Upload>, 'values' | 'errors' | 'getInputProps'>;
  readonly onChange: (part: Partial<Upload>) => void;
}

export function UploadInputs({ form, onChange }: UploadInputsProps): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { mutate, reset, data, error, isPending } = useMutation({
    mutationFn: (upload: Upload) => previewOf(namespace, upload),
  });
  const read = (part: Partial<Upload>): void => {
    const { file, encoding } = { ...form.values, ...part };
    onChange({ file, encoding });
    if (file === null) reset();
    else mutate({ ...NO_UPLOAD, file, encoding }, { onSuccess: (preview) => onChange(guessColumns(preview)) });
  };
  const names: string[] = [...new Set(data?.columns.map(({ name }) => name))].filter(Boolean);
  return (
    <>
      <Group align="flex-start" gap="md">
        <FileInput
          {...form.getInputProps('file')}
          flex="1 1 16rem"
          label={t.file}
          description={t.fileHint}
          inputWrapperOrder={['label', 'input', 'description', 'error']}
          placeholder={t.chooseFile}
          leftSection={<FileUp />}
          error={form.errors.file ?? (error && messageOf(error, t))}
          // So that the same file can be chosen again, once it has been corrected.
          fileInputProps={{ onClick: ({ currentTarget }) => void (currentTarget.value = '') }}
          onChange={(file) => read({ file })}
        />
        <Select
          {...form.getInputProps('encoding')}
          w={160}
          label={t.encoding}
          data={ENCODINGS}
          onChange={(encoding: string | null) => read({ encoding: encoding! })}
        />
      </Group>
      {isPending && <Loading />}
      {data && (
        <>
          <SimpleGrid cols={2}>
            <Select label={t.textColumn} data={names} {...form.getInputProps('textColumn')} />
            <Select label={t.labelColumn} data={names} {...form.getInputProps('labelColumn')} />
          </SimpleGrid>
          <Preview preview={data} upload={form.values} />
        </>
      )}
    </>
  );
}

function Preview({
  preview: { format, rows, columns },
  upload,
}: {
  preview: Schemas['FilePreviewDto'];
  upload: Upload;
}): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const isChosen = ({ name }: Column): boolean => name === upload.textColumn || name === upload.labelColumn;
  const shown: Column[] = columns.filter((column, index) => index < COLUMNS_SHOWN || isChosen(column));
  const labels: Column['values'] | undefined = columns.find(({ name }) => name === upload.labelColumn)?.values;
  return (
    <Paper>
      <Group px="md" py="xs" gap={6}>
        <Text fw={500} mr="xs">
          {t.previewed(format.toUpperCase(), number(rows))}
        </Text>
        {labels === null && <Text c="dimmed">{t.tooManyValues}</Text>}
        {labels?.slice(0, VALUES_SHOWN).map(({ value, rows: count }) => (
          <Badge key={value} color={value ? 'indigo' : 'red'} maw={200}>
            {value || t.emptyCell} · {number(count)}
          </Badge>
        ))}
        {labels && labels.length > VALUES_SHOWN && '…'}
      </Group>
      <DataTable<number>
        label={t.preview}
        rows={Array.from({ length: Math.min(rows, ROWS_SHOWN) }, (_, index) => index)}
        rowKey={(index) => index}
        columns={shown.map((column) => ({
          title: column.name || t.unnamed,
          cell: (index): ReactNode => (
            <Text truncate c={isChosen(column) ? undefined : 'dimmed'}>
              {column.sample[index]}
            </Text>
          ),
        }))}
      />
    </Paper>
  );
}
