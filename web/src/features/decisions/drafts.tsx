import { Button, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client';
import { shown } from '../../api/json';
import { useApi } from '../../api/queries';
import type { CatalogModel } from '../../catalog/catalog';
import { useDecisionModels } from '../../catalog/model-options';
import { ModelSelect } from '../../catalog/model-select';
import { useSession } from '../../session/session';
import { CodeBlock } from '../../ui/copy';
import { closeDialog, DeleteButton, openDialog } from '../../ui/dialogs';
import { Failure } from '../../ui/failure';
import { Form } from '../../ui/form';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { CursorTable, RowActions } from '../../ui/table';
import { Time } from '../../ui/time';
import { useWords, type Words } from './words';

type Draft = Schemas['DraftDto'];

/** Shows nothing while no draft is waiting. */
export function Drafts(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const load = (query: { cursor?: number; limit: number }): Promise<{ data?: Schemas['DraftPageDto'] }> =>
    api.GET('/api/v1/namespaces/{namespace}/drafts', { params: { path: { namespace }, query } });
  const { data, error } = useApi(['any-draft', namespace], () => load({ limit: 1 }));
  if (!data?.items.length) return <Failure error={error} />;
  return (
    <Section title={t.drafts} description={t.draftsHint} flush>
      <CursorTable<Draft>
        label={t.drafts}
        queryKey={['drafts', namespace]}
        load={load}
        rowKey={({ id }) => id}
        columns={[
          { title: t.name, cell: ({ name, description }) => <Named name={name} detail={description} /> },
          { title: t.agent, wide: true, cell: ({ agent }) => agent },
          { title: t.created, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          {
            title: t.actions,
            right: true,
            cell: (draft) => (
              <RowActions>
                <Button
                  size="xs"
                  variant="light"
                  onClick={() => openDialog(draft.name, <DraftReview draft={draft} />, 'lg')}
                >
                  {t.review}
                </Button>
                {can('delete') && (
                  <DeleteButton
                    name={draft.name}
                    send={() =>
                      api.DELETE('/api/v1/namespaces/{namespace}/drafts/{id}', {
                        params: { path: { namespace, id: draft.id } },
                      })
                    }
                  />
                )}
              </RowActions>
            ),
          },
        ]}
      />
    </Section>
  );
}

function DraftReview({ draft: { id, name, description, question } }: { draft: Draft }): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const models: CatalogModel[] = useDecisionModels();
  const form: UseFormReturnType<{ name: string; model: string | undefined }> = useForm({
    initialValues: { name, model: models[0]?.id },
  });
  return (
    <Form
      form={form}
      submitLabel={can('create') ? t.approve : null}
      conflictAt="name"
      send={(body) =>
        api.POST('/api/v1/namespaces/{namespace}/drafts/{id}/approve', { params: { path: { namespace, id } }, body })
      }
      onDone={closeDialog}
      onCancel={closeDialog}
    >
      {description && <Text>{description}</Text>}
      <CodeBlock>{shown(question)}</CodeBlock>
      {can('create') && (
        <>
          <TextInput label={t.name} required {...form.getInputProps('name')} />
          <ModelSelect placeholder={t.chooseModel} {...form.getInputProps('model')} />
        </>
      )}
    </Form>
  );
}
