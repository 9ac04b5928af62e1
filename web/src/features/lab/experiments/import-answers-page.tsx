import { Paper, SimpleGrid, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type NavigateFunction, useNavigate, useParams } from 'react-router';
import { api, dataOf, type Schemas } from '../../../api/client';
import { addressOf } from '../../../resources/links';
import { type Resource, useResource } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { NoAccess } from '../../../shell/dead-ends';
import { Form } from '../../../ui/form';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import {
  asBody,
  atFileInput,
  columnNamed,
  type FilePreview,
  fileQueryOf,
  guessTextColumn,
  NO_UPLOAD,
  type Upload,
} from '../files/upload';
import { type ColumnField, UploadInputs } from '../files/upload-inputs';
import { useVersion } from '../version';
import { VersionSelect } from '../version-select';
import { useWords, type Words } from '../words';

interface Values extends Upload {
  model: string;
  version: string | null;
  probabilityColumn: string;
  scoreColumn: string;
}

export function ImportAnswersPage(): ReactNode {
  const t: Words = useWords();
  const name: string = useParams().name!;
  const query: UseQueryResult<Resource<'datasets'>> = useResource('datasets', name);
  if (!useSession().can('update')) return <NoAccess />;
  return (
    <Page title={t.importAnswers} description={t.importAnswersHint} back={{ to: addressOf.dataset(name), label: name }}>
      <Paper p="md" maw={880}>
        <Loaded query={query}>{({ spec }) => <ForDecision dataset={name} name={spec.decision} />}</Loaded>
      </Paper>
    </Page>
  );
}

function ForDecision({ dataset, name }: { dataset: string; name: string }): ReactNode {
  return (
    <Loaded query={useResource('decisions', name)}>
      {(decision) => <ImportForm dataset={dataset} decision={decision} />}
    </Loaded>
  );
}

function ImportForm({
  dataset,
  decision: { metadata, spec, status },
}: {
  dataset: string;
  decision: Resource<'decisions'>;
}): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const navigate: NavigateFunction = useNavigate();
  const form: UseFormReturnType<Values> = useForm<Values>({
    initialValues: { ...NO_UPLOAD, model: '', version: null, probabilityColumn: '', scoreColumn: '' },
  });
  const version: number = Number(form.values.version ?? status.version);
  const { question } = useVersion(metadata.name, version).data ?? spec;
  const send = (values: Values): Promise<Schemas['ExperimentDto']> => {
    const { model, probabilityColumn, labelColumn, scoreColumn, file } = values;
    const answerColumn: string = question.type === 'score' ? scoreColumn : labelColumn;
    const query = {
      ...fileQueryOf(values, question),
      dataset,
      version,
      model: model.trim(),
      probabilityColumn,
      answerColumn,
    };
    return dataOf(
      api.POST('/api/v1/namespaces/{namespace}/experiments/import', {
        params: { path: { namespace }, query },
        ...asBody(file),
      }),
    ).catch(atFileInput);
  };
  return (
    <Form form={form} send={send} onDone={({ id }) => void navigate(addressOf.experiment(id))} submitLabel={t.import}>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput
          label={t.answeringModel}
          description={t.answeringModelHint}
          inputWrapperOrder={['label', 'input', 'description', 'error']}
          {...form.getInputProps('model')}
        />
        <VersionSelect decision={metadata.name} {...form.getInputProps('version')} />
      </SimpleGrid>
      <UploadInputs
        form={form}
        question={question}
        hint={t.answerFileHints[question.type]}
        columns={columnsFor(question, t)}
      />
    </Form>
  );
}

function columnsFor({ type }: Schemas['QuestionDto'], t: Words): ColumnField<Values>[] {
  const named =
    (...names: string[]) =>
    (preview: FilePreview): string =>
      names.map((name) => columnNamed(preview, name)?.name).find(Boolean) ?? '';
  const text: ColumnField<Values> = { field: 'textColumn', label: t.textColumn, guess: guessTextColumn };
  if (type === 'score') return [text, { field: 'scoreColumn', label: t.scoreColumn, guess: named('score') }];
  const probability: ColumnField<Values> = {
    field: 'probabilityColumn',
    label: t.probabilityColumn,
    guess: named('probability', 'p', 'confidence'),
  };
  if (type === 'noul') return [text, probability];
  return [
    text,
    { field: 'labelColumn', label: t.answerColumn, guess: named('answer', 'choice', 'prediction') },
    { ...probability, none: t.oneForEachOption },
  ];
}
