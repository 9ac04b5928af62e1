import { Badge, Button, PasswordInput, Select, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Pencil, Plus, UserCheck, UserX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, dataOf, type Schemas } from '../../api/client';
import { useAction } from '../../ui/action';
import { closeDialog, confirmAction, openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { Named } from '../../ui/named';
import { SearchBox } from '../../ui/search-box';
import { Section } from '../../ui/section';
import { stopsOfDeparture } from '../../ui/stops';
import { PagedTable, RowActions } from '../../ui/table';
import { Time } from '../../ui/time';
import { useWords, type Words } from './words';

type User = Schemas['UserDto'];
type UserValues = Required<Schemas['CreateUserDto']>;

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
                <ActivityButton {...user} />
              </RowActions>
            ),
          },
        ]}
      />
    </Section>
  );
}

function ActivityButton({ id, user_name, is_active }: User): ReactNode {
  const t: Words = useWords();
  const change = (dryRun: boolean): Promise<Schemas['UpdatedUserDto']> =>
    dataOf(
      api.PUT('/api/admin/users/{id}', {
        params: { path: { id }, query: { dryRun } },
        body: { is_active: !is_active },
      }),
    );
  const { mutate: activate, isPending } = useAction(() => change(false));
  const deactivate = (): void =>
    confirmAction(t.deactivateNamed(user_name), {
      consequence: t.deactivateHint,
      stops: async () => stopsOfDeparture((await change(true)).stops),
      label: t.deactivate,
      send: () => change(false),
    });
  return is_active ? (
    <IconButton icon={UserX} label={t.deactivateNamed(user_name)} onClick={deactivate} />
  ) : (
    <IconButton icon={UserCheck} label={t.activateNamed(user_name)} loading={isPending} onClick={() => activate()} />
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
    },
  });

  function send({ user_name, password, email: typed, role }: UserValues): Promise<unknown> {
    const email: string | undefined = typed === (user?.email ?? '') ? undefined : typed;
    if (user === undefined) return api.POST('/api/admin/users', { body: { user_name, password, email, role } });
    return api.PUT('/api/admin/users/{id}', {
      params: { path: { id: user.id } },
      // Only what was changed here, so that another admin's change stays.
      body: { password: password || undefined, email, role: role === user.role ? undefined : role },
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
    </Form>
  );
}
