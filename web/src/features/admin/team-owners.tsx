import { Autocomplete, Button, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { UserPlus, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { allPages, api, type Schemas } from '../../api/client';
import { ApiFailure } from '../../api/failure';
import { useUserSuggestions } from '../../session/user-search';
import { notify } from '../../ui/action';
import { closeDialog, openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { PagedTable, RowActions } from '../../ui/table';
import { useWords, type Words } from './words';

interface OwnerValues {
  team: string;
  user: string;
}

export function TeamOwners(): ReactNode {
  const t: Words = useWords();
  const nameOwner = (team: string): void => openDialog(t.nameOwner, <OwnerForm team={team} />);
  return (
    <Section
      title={t.ownerless}
      description={t.ownerlessHint}
      flush
      actions={
        <Button size="xs" leftSection={<UserPlus />} onClick={() => nameOwner('')}>
          {t.nameOwner}
        </Button>
      }
    >
      <PagedTable<Schemas['OwnerlessGroupDto']>
        label={t.ownerless}
        queryKey={['ownerless-teams']}
        load={(query) => api.GET('/api/admin/ownerless-groups', { params: { query } })}
        rowKey={({ name }) => name}
        empty={<Empty icon={Users} title={t.noOwnerless} />}
        columns={[
          { title: t.team, cell: ({ name }) => <Named name={name} /> },
          {
            title: t.actions,
            right: true,
            cell: ({ name }) => (
              <RowActions>
                <IconButton icon={UserPlus} label={t.nameOwnerOf(name)} onClick={() => nameOwner(name)} />
              </RowActions>
            ),
          },
        ]}
      />
    </Section>
  );
}

function OwnerForm({ team }: { team: string }): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<OwnerValues> = useForm({ initialValues: { team, user: '' } });

  async function send({ team: name, user: search }: OwnerValues): Promise<unknown> {
    const found: Schemas['UserDto'][] = await allPages((page) =>
      api.GET('/api/admin/users', { params: { query: { search, page, limit: 100 } } }),
    );
    const owner: Schemas['UserDto'] | undefined = found.find(({ user_name }) => user_name === search);
    if (owner === undefined) throw ApiFailure.at(['user'], t.noSuchUser);
    return api.POST('/api/admin/groups/{name}/owners', { params: { path: { name } }, body: { user_id: owner.id } });
  }

  return (
    <Form
      form={form}
      send={send}
      onDone={() => {
        closeDialog();
        notify(t.saved);
      }}
      onCancel={closeDialog}
    >
      <Text>{t.nameOwnerHint}</Text>
      <TextInput label={t.team} required data-autofocus {...form.getInputProps('team')} />
      <Autocomplete
        label={t.userName}
        required
        openOnFocus={false}
        data={useUserSuggestions(form.values.user)}
        {...form.getInputProps('user')}
      />
    </Form>
  );
}
