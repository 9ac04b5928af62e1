import { Badge, Button, PasswordInput, Select, Switch, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../../api/client';
import { closeDialog, openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { Named } from '../../ui/named';
import { SearchBox } from '../../ui/search-box';
import { Section } from '../../ui/section';
import { PagedTable, RowActions } from '../../ui/table';
import { Time } from '../../ui/time';
import { useWords, type Words } from './words';

type User = Schemas['UserDto'];
type UserValues = Required<Schemas['CreateUserDto'] & Schemas['UpdateUserDto']>;

export function Users(): ReactNode {
  const t: Words = useWords();
  const [search, setSearch] = useState<string>();
  return (
    <Section
      title={t.users}
      description={t.usersHint}
      flush
      actions={
        <>
          <SearchBox onSearch={setSearch} />
          <Button size="xs" leftSection={<Plus />} onClick={() => openDialog(t.addUser, <UserForm />)}>
            {t.addUser}
          </Button>
        </>
      }
    >
      <PagedTable<User>
        label={t.users}
        queryKey={['users', search]}
        load={(query) =>
          api.GET('/api/admin/users', { params: { query: { ...query, search, include_inactive: true } } })
        }
        rowKey={({ id }) => id}
        empty={<Empty title={t.noUsers} />}
        columns={[
          { title: t.name, cell: ({ user_name, email }) => <Named name={user_name} detail={email} /> },
          { title: t.role, cell: ({ role }) => t.siteRoles[role] },
          {
            title: t.status,
            cell: ({ is_active }) => (
              <Badge color={is_active ? 'green' : 'gray'}>{is_active ? t.active : t.deactivated}</Badge>
            ),
          },
          { title: t.created, wide: true, cell: ({ created_at }) => <Time at={created_at} /> },
          {
            title: t.actions,
            right: true,
            cell: (user) => (
              <RowActions>
                <IconButton
                  icon={Pencil}
                  label={t.editNamed(user.user_name)}
                  onClick={() => openDialog(user.user_name, <UserForm user={user} />)}
                />
              </RowActions>
            ),
          },
        ]}
      />
    </Section>
  );
}

function UserForm({ user }: { user?: User }): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<UserValues> = useForm({
    initialValues: {
      user_name: '',
      password: '',
      email: user?.email ?? '',
      role: user?.role ?? 'user',
      is_active: user?.is_active ?? true,
    },
  });

  function send({ user_name, password, email: typed, role, is_active }: UserValues): Promise<unknown> {
    const email: string | undefined = typed === (user?.email ?? '') ? undefined : typed;
    if (user === undefined) return api.POST('/api/admin/users', { body: { user_name, password, email, role } });
    return api.PUT('/api/admin/users/{id}', {
      params: { path: { id: user.id } },
      body: { password: password || undefined, email, role, is_active },
    });
  }

  return (
    <Form
      form={form}
      send={send}
      submitLabel={user ? t.save : t.create}
      conflictAt="user_name"
      onDone={closeDialog}
      onCancel={closeDialog}
    >
      {!user && (
        <TextInput label={t.userName} required autoComplete="off" data-autofocus {...form.getInputProps('user_name')} />
      )}
      <PasswordInput
        label={user ? t.newPassword : t.password}
        description={user && t.newPasswordHint}
        required={!user}
        autoComplete="new-password"
        {...form.getInputProps('password')}
      />
      <TextInput label={t.email} type="email" {...form.getInputProps('email')} />
      <Select
        label={t.role}
        data={Object.entries(t.siteRoles).map(([value, label]) => ({ value, label }))}
        {...form.getInputProps('role')}
      />
      {user && (
        <Switch
          label={t.active}
          description={t.activeHint}
          {...form.getInputProps('is_active', { type: 'checkbox' })}
        />
      )}
    </Form>
  );
}
