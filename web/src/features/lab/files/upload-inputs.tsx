import { Autocomplete, Checkbox, FileInput, Group, Select, SimpleGrid } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { ApiFailure } from '../../../api/failure';
import { useSession } from '../../../session/session';
import { useSingleMutation } from '../../../ui/action';
import { messageOf } from '../../../ui/failure';
import { Loading } from '../../../ui/loaded';
import { useWords, type Words } from '../words';
import { FilePreviewTable } from './file-preview-table';
import { MeaningInputs } from './meaning-inputs';
import { asBody, atFileInput, columnNamed, type FilePreview, NO_UPLOAD, unknownLabelsIn, type Upload } from './upload';

const ENCODINGS: readonly string[] = 'utf-8 utf-16 windows-1252 windows-1251 gbk big5 shift_jis euc-kr'.split(' ');

export interface ColumnField<Values> {
  readonly field: keyof Values & `${string}Column`;
  readonly label: string;
  /** What it means to leave it empty, if it may be. */
  readonly none?: string;
  readonly guess: (preview: FilePreview) => string;
}

interface UploadInputsProps<Values extends Upload> {
  readonly form: UseFormReturnType<Values>;
  /** The question whose answers the column of labels holds. */
  readonly question: Schemas['QuestionDto'];
  readonly columns: readonly ColumnField<Values>[];
  readonly hint: string;
}

interface Reading {
  readonly file: File;
  readonly encoding: string;
  readonly header?: boolean;
  /** Columns that the user has named. Without them, each is guessed. */
  readonly named?: { readonly textColumn: string; readonly labelColumn: string };
}

/** Chooses a file and its columns, and shows how it will be read. */
export function UploadInputs<Values extends Upload>({
  form,
  question,
  columns,
  hint,
}: UploadInputsProps<Values>): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { file, encoding, preview, textColumn, labelColumn, meanings } = form.values;
  const set = (part: Partial<Upload>): void => form.setValues(part as Partial<Values>);
  const { mutate: read, isPending } = useSingleMutation({
    mutationFn: ({ file: chosen, named, ...query }: Reading) =>
      dataOf(
        api.POST('/api/v1/namespaces/{namespace}/dataset-previews', {
          params: { path: { namespace }, query: { ...query, ...named } },
          ...asBody(chosen),
        }),
      ).catch(atFileInput),
    onSuccess: (found, { named }) =>
      set({
        preview: found,
        ...(!named && Object.fromEntries(columns.map(({ field, guess }) => [field, guess(found)]))),
      }),
    onError: (error) => form.setFieldError('file', problemOf(error, t)),
  });
  const readAfresh = (chosen: File | null, chosenEncoding: string): void => {
    set({ ...NO_UPLOAD, file: chosen, encoding: chosenEncoding });
    form.clearErrors();
    if (chosen !== null) read({ file: chosen, encoding: chosenEncoding });
  };
  /** A dotted path becomes a column once the server has been asked for it. */
  const readPaths = (): void => {
    if ([textColumn, labelColumn].every((name) => name === '' || columnNamed(preview!, name))) return;
    read({ file: file!, encoding, named: { textColumn, labelColumn } });
  };
  const isJson: boolean = preview?.format.startsWith('json') ?? false;
  const names: string[] = [...new Set(preview?.columns.map(({ name }) => name))].filter(Boolean);
  return (
    <>
      <Group align="flex-start" gap="md">
        <FileInput
          {...form.getInputProps('file')}
          flex="1 1 16rem"
          miw={0}
          label={t.file}
          description={hint}
          inputWrapperOrder={['label', 'input', 'description', 'error']}
          placeholder={t.chooseFile}
          leftSection={<FileUp />}
          disabled={isPending}
          // So that the same file can be chosen again, once it has been corrected.
          fileInputProps={{ onClick: ({ currentTarget }) => void (currentTarget.value = '') }}
          onChange={(chosen) => readAfresh(chosen, encoding)}
        />
        <Select
          w={160}
          label={t.encoding}
          data={ENCODINGS}
          value={encoding}
          disabled={isPending}
          onChange={(chosen) => readAfresh(file, chosen!)}
        />
      </Group>
      {isPending && preview === undefined && <Loading />}
      {preview && (
        <>
          <SimpleGrid cols={{ base: 1, xs: columns.length }}>
            {columns.map(({ field, label, none }) =>
              isJson ? (
                <Autocomplete
                  key={field}
                  {...form.getInputProps(field)}
                  label={label}
                  description={t.pathHint}
                  placeholder={none}
                  data={names}
                  filter={({ options }) => options}
                  onBlur={readPaths}
                />
              ) : (
                <Select
                  key={field}
                  {...form.getInputProps(field)}
                  label={label}
                  data={[...(none ? [{ value: '', label: none }] : []), ...names]}
                />
              ),
            )}
          </SimpleGrid>
          {!isJson && (
            <Checkbox
              label={t.hasHeader}
              checked={preview.header}
              disabled={isPending}
              onChange={({ target }) => read({ file: file!, encoding, header: target.checked })}
            />
          )}
          <FilePreviewTable
            preview={preview}
            chosen={columns.map(({ field }) => form.values[field] as string)}
            labelColumn={labelColumn}
          />
          <MeaningInputs
            words={unknownLabelsIn(form.values, question)}
            question={question}
            meanings={meanings}
            error={form.errors.meanings}
            onChange={(changed) => set({ meanings: changed })}
          />
        </>
      )}
    </>
  );
}

function problemOf(error: Error, t: Words): string {
  const problem: string | undefined = error instanceof ApiFailure ? error.problems[0]?.problem : undefined;
  return problem === undefined ? messageOf(error, t) : t.failures.problem(problem);
}
