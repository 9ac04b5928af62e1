import { Textarea, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../api/client';
import { useSession } from '../../session/session';
import { closeDialog } from '../../ui/dialogs';
import { Form } from '../../ui/form';
import { useWords, type Words } from './words';

export function TeamForm({ team }: { team?: Schemas['GroupDto'] }): ReactNode {
  const t: Words = useWords();
  const { switchTo } = useSession();
  const form: UseFormReturnType<Schemas['CreateGroupDto']> = useForm<Schemas['CreateGroupDto']>({
    initialValues: {
      name: team?.name ?? '',
      display_name: team?.display_name ?? '',
      description: team?.description ?? '',
    },
  });
  // So that a field which somebody else has changed meanwhile stays as they left it.
  const changed = (details: object): Schemas['UpdateGroupDto'] =>
    Object.fromEntries(Object.entries(details).filter(([field]) => form.isDirty(field)));
  return (
    <Form
      form={form}
      submitLabel={team ? t.save : t.create}
      conflictAt="name"
      send={({ name, ...details }) =>
        dataOf(
          team
            ? api.PUT('/api/groups/{name}', { params: { path: { name } }, body: changed(details) })
            : api.POST('/api/groups', { body: { name, ...details } }),
        )
      }
      onCancel={closeDialog}
      onDone={({ name }) => {
        closeDialog();
        switchTo(name, '/settings');
      }}
    >
      {!team && (
        <TextInput
          label={t.name}
          description={t.teamNameHint}
          required
          data-autofocus
          {...form.getInputProps('name')}
        />
      )}
      <TextInput label={t.displayName} {...form.getInputProps('display_name')} />
      <Textarea label={t.description} autosize {...form.getInputProps('description')} />
    </Form>
  );
}
