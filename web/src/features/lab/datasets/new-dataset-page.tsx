import { Button, Paper, Select, SimpleGrid, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, type NavigateFunction, useNavigate } from 'react-router';
import type { Schemas } from '../../../api/client';
import { labelQuestion } from '../../../resources/answers';
import { addressOf } from '../../../resources/links';
import { namesOf, type Resource, useResources, useWrites } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { NoAccess } from '../../../shell/dead-ends';
import { Empty } from '../../../ui/empty';
import { optionsOf, useFilter } from '../../../ui/filter';
import { Form } from '../../../ui/form';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import { NO_UPLOAD, type Upload } from '../files/upload';
import { useWords, type Words } from '../words';
import { RowFileInputs, useAddRows } from './add-rows';

interface Values extends Upload {
  name: string;
  decision: string;
  labels: 'answers' | 'yes_no';
}

export function NewDatasetPage(): ReactNode {
  const t: Words = useWords();
  const query: UseQueryResult<Resource<'decisions'>[]> = useResources('decisions');
  if (!useSession().can('create')) return <NoAccess />;
  return (
    <Page title={t.newDataset} back={{ to: '/lab', label: t.title }}>
      <Paper p="md" maw={880}>
        <Loaded query={query}>
          {(decisions) => {
            if (decisions.length > 0) return <DatasetForm decisions={decisions} />;
            return (
              <Empty title={t.needsDecision}>
                <Button component={Link} to="/decisions">
                  {t.toDecisions}
                </Button>
              </Empty>
            );
          }}
        </Loaded>
      </Paper>
    </Page>
  );
}

function DatasetForm({ decisions }: { decisions: readonly Resource<'decisions'>[] }): ReactNode {
  const t: Words = useWords();
  const addRows: ReturnType<typeof useAddRows> = useAddRows();
  const { save, remove } = useWrites('datasets');
  const navigate: NavigateFunction = useNavigate();
  const [asked = decisions[0]!.metadata.name] = useFilter('decision');
  const form: UseFormReturnType<Values> = useForm<Values>({
    initialValues: { ...NO_UPLOAD, name: '', decision: asked, labels: 'answers' },
  });
  const { question } = (decisions.find(({ metadata }) => metadata.name === form.values.decision) ?? decisions[0]!).spec;
  const isYesNo: boolean = question.type === 'noul';
  const asLabels: Schemas['QuestionDto'] = labelQuestion(form.values, question);
  const create = async ({ name, decision, labels, ...upload }: Values): Promise<string> => {
    await save(name, { decision, labels: isYesNo ? 'answers' : labels });
    try {
      if (upload.file !== null) await addRows(name, upload, asLabels);
    } catch (error: unknown) {
      // Or the next attempt would find its name taken.
      await remove(name);
      throw error;
    }
    return name;
  };
  return (
    <Form
      form={form}
      send={create}
      onDone={(name) => void navigate(addressOf.dataset(name))}
      submitLabel={t.create}
      conflictAt="name"
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TextInput label={t.name} {...form.getInputProps('name')} />
        <Select label={t.decision} data={namesOf(decisions)} {...form.getInputProps('decision')} />
        {!isYesNo && <Select label={t.labelsAre} data={optionsOf(t.labelKinds)} {...form.getInputProps('labels')} />}
      </SimpleGrid>
      <RowFileInputs form={form} labels={asLabels} />
    </Form>
  );
}
