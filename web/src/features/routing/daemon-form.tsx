import { TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLiveCopy } from '../../resources/live-copy';
import { type Resource, useWrites, withoutBlanks } from '../../resources/resources';
import { showSecrets } from '../../ui/copy';
import { closeDialog } from '../../ui/dialogs';
import { type Edit, useEdit } from '../../ui/edit';
import { Form } from '../../ui/form';
import { useWords, type Words } from './words';

export function DaemonForm({ before }: { before?: Resource<'daemons'> }): ReactNode {
  const t: Words = useWords();
  const { save } = useWrites('daemons');
  const form: Edit<{ name: string; description: string }, Resource<'daemons'> | undefined> = useEdit(
    useLiveCopy('daemons', before),
    (saved) => ({ name: saved?.metadata.name ?? '', description: saved?.spec.description ?? '' }),
  );
  return (
    <Form
      form={form}
      send={({ name, description }) => save(name, withoutBlanks({ description }), form.base)}
      onDone={({ metadata, status: { secrets } }) =>
        secrets ? showDaemonToken(metadata.name, secrets, t) : closeDialog()
      }
      onCancel={closeDialog}
      submitLabel={before ? t.save : t.create}
      conflictAt={before ? undefined : 'name'}
    >
      {!before && <TextInput label={t.name} data-autofocus {...form.getInputProps('name')} />}
      <TextInput label={t.description} {...form.getInputProps('description')} />
    </Form>
  );
}

export function showDaemonToken(name: string, { token }: Record<string, string>, t: Words): void {
  showSecrets(t.secretsOf(name), {
    [t.token]: token!,
    [t.startCommand]: `VERDICT_URL=${location.origin} VERDICT_TOKEN=${token} verdict daemon -- cat`,
  });
}
