import { Anchor, Button, NumberInput, Text } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { UseQueryResult } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, type NavigateFunction, Outlet, useNavigate, useParams } from 'react-router';
import { api, dataOf, type Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { labelQuestion } from '../../../resources/answers';
import { DeleteResource } from '../../../resources/delete-resource';
import { addressOf } from '../../../resources/links';
import { type Resource, useResource } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { closeDialog, openDialog } from '../../../ui/dialogs';
import { ExportButton } from '../../../ui/export-button';
import { Form } from '../../../ui/form';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import { RunForm } from '../experiments/run-form';
import { useWords, type Words } from '../words';
import { AddRowsForm } from './add-rows';
import type { OpenDataset } from './open-dataset';

type Dataset = Resource<'datasets'>;

export function DatasetPage(): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { number } = useFormats();
  const name: string = useParams().name!;
  const query: UseQueryResult<Dataset> = useResource('datasets', name);
  const { data } = query;
  const address: string = addressOf.dataset(name);
  return (
    <Page
      title={name}
      back={{ to: '/lab', label: t.title }}
      description={
        data && (
          <>
            {t.measures(number(data.status.rows))}{' '}
            <Anchor component={Link} to={addressOf.decision(data.spec.decision)} underline="always">
              {data.spec.decision}
            </Anchor>
            {data.status.unlabelled > 0 && ` · ${t.toLabel(number(data.status.unlabelled))}`}
            {data.status.repeats > 0 && ` · ${t.repeated(number(data.status.repeats))}`}
          </>
        )
      }
      actions={data && <Actions dataset={data} />}
      tabs={[
        { to: address, label: t.experiments },
        { to: `${address}/rows`, label: t.rows },
        ...(can('update') ? [{ to: `${address}/label`, label: t.labelLive }] : []),
      ]}
    >
      <Loaded query={query}>{(dataset) => <Tab dataset={dataset} />}</Loaded>
    </Page>
  );
}

function Tab({ dataset: { metadata, spec, status } }: { dataset: Dataset }): ReactNode {
  return (
    <Loaded query={useResource('decisions', spec.decision)}>
      {(decision) => {
        const opened: OpenDataset = {
          name: metadata.name,
          rows: status.rows,
          unlabelled: status.unlabelled,
          question: decision.spec.question,
          labels: labelQuestion(spec, decision.spec.question),
        };
        return <Outlet key={metadata.name} context={opened} />;
      }}
    </Loaded>
  );
}

function Actions({
  dataset: {
    metadata: { name },
    spec,
    status,
  },
}: {
  dataset: Dataset;
}): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const question: Schemas['QuestionDto'] | undefined = useResource('decisions', spec.decision).data?.spec.question;
  const navigate: NavigateFunction = useNavigate();
  const canUseRows: boolean = can('update') && status.rows > status.unlabelled;
  return (
    <>
      <ExportButton
        name={name}
        load={() =>
          api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/export', {
            params: { path: { namespace, name } },
            parseAs: 'blob',
          })
        }
      />
      {can('delete') && (
        <DeleteResource kind="datasets" name={name} consequence={t.deleteDataset} onDone={() => navigate('/lab')} />
      )}
      {can('update') && question && (
        <Button
          variant="default"
          onClick={() =>
            openDialog(t.addRows, <AddRowsForm name={name} labels={labelQuestion(spec, question)} />, 'xl')
          }
        >
          {t.addRows}
        </Button>
      )}
      {canUseRows && spec.labels !== 'yes_no' && (
        <Button variant="default" onClick={() => openDialog(t.copyExamples, <CopyExamplesForm name={name} />)}>
          {t.copyExamples}
        </Button>
      )}
      {canUseRows && (
        <Button variant="default" component={Link} to={`${addressOf.dataset(name)}/import`}>
          {t.importAnswers}
        </Button>
      )}
      {canUseRows && (
        <Button
          leftSection={<Play />}
          onClick={() => openDialog(t.run, <RunForm dataset={name} decision={spec.decision} counts={status} />, 'lg')}
        >
          {t.run}
        </Button>
      )}
    </>
  );
}

function CopyExamplesForm({ name }: { name: string }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const form: UseFormReturnType<{ perAnswer: number }> = useForm({ initialValues: { perAnswer: 20 } });
  return (
    <Form
      form={form}
      send={(body) =>
        dataOf(
          api.POST('/api/v1/namespaces/{namespace}/datasets/{name}/copy-examples', {
            params: { path: { namespace, name } },
            body,
          }),
        )
      }
      onDone={({ added, version }) => {
        closeDialog();
        notify(
          t.copiedExamples(
            added.reduce((sum, { rows }) => sum + rows, 0),
            version,
          ),
        );
      }}
      onCancel={closeDialog}
      submitLabel={t.copy}
    >
      <Text>{t.copyHint}</Text>
      <NumberInput
        label={t.perAnswer}
        hideControls
        allowDecimal={false}
        data-autofocus
        {...form.getInputProps('perAnswer')}
      />
    </Form>
  );
}
