import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { closeDialog } from '../../../ui/dialogs';
import { Form } from '../../../ui/form';
import {
  asBody,
  atFileInput,
  columnNamed,
  fileQueryOf,
  guessLabelColumn,
  guessTextColumn,
  NO_UPLOAD,
  type Upload,
} from '../files/upload';
import { UploadInputs } from '../files/upload-inputs';
import { useWords, type Words } from '../words';

type Question = Schemas['QuestionDto'];

/** Adds a file's rows to a dataset, and says what became of them. */
export function useAddRows(): (name: string, upload: Upload, labels: Question) => Promise<void> {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { number } = useFormats();
  return async (name, upload, labels) => {
    const { added, unlabelled, repeats, conflicts } = await dataOf(
      api.POST('/api/v1/namespaces/{namespace}/datasets/{name}/rows', {
        params: {
          path: { namespace, name },
          query: { ...fileQueryOf(upload, labels), labelColumn: upload.labelColumn },
        },
        ...asBody(upload.file),
      }),
    ).catch(atFileInput);
    const remarks: (string | false)[] = [
      t.added(number(added)),
      unlabelled > 0 && t.addedUnlabelled(number(unlabelled)),
      repeats > 0 && t.addedRepeats(number(repeats)),
      conflicts > 0 && t.addedConflicts(number(conflicts)),
    ];
    notify(remarks.filter(Boolean).join(' '), repeats > 0 ? 'yellow' : 'green');
  };
}

export function RowFileInputs<Values extends Upload>({
  form,
  labels,
}: {
  form: UseFormReturnType<Values>;
  labels: Question;
}): ReactNode {
  const t: Words = useWords();
  const { preview } = form.values;
  return (
    <UploadInputs
      form={form}
      question={labels}
      hint={t.fileHint}
      columns={[
        { field: 'textColumn', label: t.textColumn, guess: guessTextColumn },
        {
          field: 'labelColumn',
          label: t.labelColumn,
          // The server reads a column named `label` unless it is given another.
          none: preview && columnNamed(preview, 'label') ? undefined : t.labelLater,
          guess: (found) => guessLabelColumn(found, labels),
        },
      ]}
    />
  );
}

export function AddRowsForm({ name, labels }: { name: string; labels: Question }): ReactNode {
  const t: Words = useWords();
  const addRows: ReturnType<typeof useAddRows> = useAddRows();
  const form: UseFormReturnType<Upload> = useForm({ initialValues: NO_UPLOAD });
  return (
    <Form
      form={form}
      send={(upload) => addRows(name, upload, labels)}
      onDone={closeDialog}
      onCancel={closeDialog}
      submitLabel={t.add}
    >
      <RowFileInputs form={form} labels={labels} />
    </Form>
  );
}
