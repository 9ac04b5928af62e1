import { MultiSelect } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../api/client';
import { namesOf, type Resource, useResources, withoutBlanks } from '../../resources/resources';
import { useSession } from '../../session/session';
import { notify } from '../../ui/action';
import { closeDialog } from '../../ui/dialogs';
import { Form } from '../../ui/form';
import { useWords, type Words } from './words';

export function ReleaseForm({ evaluation: { id, binding } }: { evaluation: Schemas['EvaluationDto'] }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const form: UseFormReturnType<{ agents: string[] }> = useForm({ initialValues: { agents: [] as string[] } });
  const agents: Resource<'agents'>[] | undefined = useResources('agents').data?.filter(({ status }) =>
    status.usedBy.some(({ kind, name }) => kind === 'Binding' && name === binding),
  );
  return (
    <Form
      form={form}
      submitLabel={t.release}
      send={(values) =>
        dataOf(
          api.POST('/api/v1/namespaces/{namespace}/evaluations/{id}/release', {
            params: { path: { namespace, id } },
            body: withoutBlanks(values),
          }),
        )
      }
      onDone={(deliveries) => {
        closeDialog();
        notify(t.released(deliveries.map(({ agent }) => agent).join(', ')));
      }}
      onCancel={closeDialog}
    >
      <MultiSelect
        label={t.releaseTo}
        description={t.releaseHint}
        data={namesOf(agents)}
        {...form.getInputProps('agents')}
      />
    </Form>
  );
}
