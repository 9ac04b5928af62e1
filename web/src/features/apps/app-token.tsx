import { Select } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, dataOf } from '../../api/client';
import { useSession } from '../../session/session';
import { showSecrets } from '../../ui/copy';
import { closeDialog } from '../../ui/dialogs';
import { optionsOf } from '../../ui/filter';
import { Form } from '../../ui/form';
import { useWords, type Words } from './words';
export function showToken(name: string, token: string, t: Words): void {
  showSecrets(t.tokenOf(name), { [t.token]: token, [t.address]: location.origin });
}

export function RenewForm({ name }: { name: string }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const form: UseFormReturnType<{ grace: string }> = useForm({ initialValues: { grace: '3600' } });
  return (
    <Form
      form={form}
      submitLabel={t.renew}
      send={({ grace }) =>
        dataOf(
          api.POST('/api/v1/namespaces/{namespace}/apps/{name}/renew-secrets', {
            params: { path: { namespace, name } },
            body: { graceSeconds: Number(grace) },
          }),
        )
      }
      onDone={({ status }) => showToken(name, status!.secrets!.token!, t)}
      onCancel={closeDialog}
    >
      <Select label={t.grace} data={optionsOf(t.graces)} {...form.getInputProps('grace')} />
    </Form>
  );
}
