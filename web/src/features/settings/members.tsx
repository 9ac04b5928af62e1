import { Autocomplete, Button, type ComboboxItem, NativeSelect, Select } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { DoorOpen, Pencil, Plus, UserMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import { TEAM_ROLES, type TeamRole } from '../../../../src/identity/teams/roles';
import { api, dataOf, type Schemas } from '../../api/client';
import { ApiFailure } from '../../api/failure';
import { useMembers } from '../../session/members';
import { PERSONAL, teamLabel, useSession } from '../../session/session';
import { useUserSuggestions } from '../../session/user-search';
import { useAction } from '../../ui/action';
import { closeDialog, confirmAction, DeleteButton, openDialog } from '../../ui/dialogs';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { DataTable, RowActions } from '../../ui/table';
import { Time } from '../../ui/time';
import { TeamForm } from './team-form';
import { useWords, type Words } from './words';

type Member = Schemas['MemberDto'];

const roleOptions = (t: Words): ComboboxItem[] => TEAM_ROLES.map((role) => ({ value: role, label: t.roles[role] }));

export function Members({ team }: { team: Schemas['GroupDto'] }): ReactNode {
  const t: Words = useWords();
  const { user, can, switchTo } = useSession();
  const { name } = team;
  const isOwner: boolean = can('administer');
  const goHome = (): void => switchTo(PERSONAL, '/settings');
  const { mutate: setRole } = useAction(({ user_id: userId, role }: Member) =>
    api.PUT('/api/groups/{name}/members/{userId}', { params: { path: { name, userId } }, body: { role } }),
  );

  function removal({ user_id: userId, user_name }: Member): ReactNode {
    const send = (): Promise<unknown> =>
      api.DELETE('/api/groups/{name}/members/{userId}', { params: { path: { name, userId } } });
    if (userId === user.id)
      return (
        <IconButton
          icon={DoorOpen}
          label={t.leaveTeam}
          onClick={() =>
            confirmAction(t.leaveTeam, { consequence: t.leaveHint, label: t.leaveTeam, send, onDone: goHome })
          }
        />
      );
    const label: string = t.removeNamed(user_name);
    return (
      isOwner && (
        <IconButton
          icon={UserMinus}
          label={label}
          onClick={() => confirmAction(label, { consequence: t.removeHint, label: t.remove, send })}
        />
      )
    );
  }

  return (
    <Section
      title={t.membersOf(teamLabel(team))}
      description={name.includes('/') && t.inherited}
      flush
      actions={
        isOwner && (
          <>
            <IconButton
              icon={Pencil}
              label={t.editNamed(name)}
              onClick={() => openDialog(name, <TeamForm team={team} />)}
            />
            <DeleteButton
              name={name}
              consequence={t.deleteTeamHint}
              send={() => api.DELETE('/api/groups/{name}', { params: { path: { name } } })}
              onDone={goHome}
            />
            <Button
              size="xs"
              leftSection={<Plus />}
              onClick={() => openDialog(t.addMember, <MemberForm name={name} />)}
            >
              {t.addMember}
            </Button>
          </>
        )
      }
    >
      <Loaded query={useMembers(name)}>
        {(members) => (
          <DataTable
            label={t.members}
            rows={members}
            rowKey={({ id }) => id}
            columns={[
              { title: t.name, cell: ({ user_name }) => <Named name={user_name} /> },
              {
                title: t.role,
                cell: (member) =>
                  isOwner ? (
                    <NativeSelect
                      size="xs"
                      w={150}
                      aria-label={t.roleOf(member.user_name)}
                      data={roleOptions(t)}
                      value={member.role}
                      onChange={({ target }) => setRole({ ...member, role: target.value as TeamRole })}
                    />
                  ) : (
                    t.roles[member.role]
                  ),
              },
              { title: t.joined, wide: true, cell: ({ created_at }) => <Time at={created_at} /> },
              { title: t.actions, right: true, cell: (member) => <RowActions>{removal(member)}</RowActions> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

interface MemberValues {
  username: string;
  role: TeamRole;
}

function MemberForm({ name }: { name: string }): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<MemberValues> = useForm<MemberValues>({
    initialValues: { username: '', role: 'Developer' },
  });

  async function add(query: MemberValues): Promise<void> {
    const { success, message } = await dataOf(
      api.POST('/api/groups/{name}/members/by-username', { params: { path: { name }, query } }),
    );
    if (!success) throw ApiFailure.at(['username'], message);
  }

  return (
    <Form form={form} submitLabel={t.add} send={add} onDone={closeDialog} onCancel={closeDialog}>
      <Autocomplete
        label={t.userName}
        required
        openOnFocus={false}
        data-autofocus
        data={useUserSuggestions(form.values.username)}
        {...form.getInputProps('username')}
      />
      <Select
        label={t.role}
        description={t.roleHints[form.values.role]}
        data={roleOptions(t)}
        {...form.getInputProps('role')}
      />
    </Form>
  );
}
