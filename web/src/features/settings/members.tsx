import { Autocomplete, Badge, Button, type ComboboxItem, Group, Select } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { DoorOpen, Pencil, Plus, UserCog, UserMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import { TEAM_ROLES, type TeamRole } from '../../../../src/identity/teams/roles';
import { api, dataOf, type Schemas } from '../../api/client';
import { ApiFailure } from '../../api/failure';
import { useMembers } from '../../session/members';
import { PERSONAL, teamLabel, useSession } from '../../session/session';
import { useUserSuggestions } from '../../session/user-search';
import { closeDialog, confirmAction, DeleteButton, openDialog } from '../../ui/dialogs';
import { Form } from '../../ui/form';
import { IconButton } from '../../ui/icon-button';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { type Stops, stopsOfDeparture } from '../../ui/stops';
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

  function removal({ user_id: userId, user_name }: Member): ReactNode {
    const remove = (dryRun: boolean): Promise<Schemas['DepartureDto'] | undefined> =>
      dataOf(
        api.DELETE('/api/groups/{name}/members/{userId}', { params: { path: { name, userId }, query: { dryRun } } }),
      );
    const send = (): Promise<unknown> => remove(false);
    const stops = async (): Promise<Stops> => {
      const { stops: visible, hidden_stops } = (await remove(true))!;
      return stopsOfDeparture(visible, hidden_stops);
    };
    if (userId === user.id)
      return (
        <IconButton
          icon={DoorOpen}
          label={t.leaveTeam}
          onClick={() =>
            confirmAction(t.leaveTeam, { consequence: t.leaveHint, stops, label: t.leaveTeam, send, onDone: goHome })
          }
        />
      );
    const label: string = t.removeNamed(user_name);
    return (
      isOwner && (
        <IconButton
          icon={UserMinus}
          label={label}
          onClick={() => confirmAction(label, { consequence: t.removeHint, stops, label: t.remove, send })}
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
              {
                title: t.name,
                cell: ({ user_name, is_active }) => (
                  <Group gap="xs">
                    <Named name={user_name} />
                    {!is_active && <Badge color="gray">{t.deactivated}</Badge>}
                  </Group>
                ),
              },
              { title: t.role, cell: ({ role }) => t.roles[role] },
              { title: t.joined, wide: true, cell: ({ created_at }) => <Time at={created_at} /> },
              {
                title: t.actions,
                right: true,
                cell: (member) => (
                  <RowActions>
                    {isOwner && (
                      <IconButton
                        icon={UserCog}
                        label={t.changeRoleOf(member.user_name)}
                        onClick={() => openDialog(t.changeRoleOf(member.user_name), <RoleForm member={member} />)}
                      />
                    )}
                    {removal(member)}
                  </RowActions>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function RoleForm({ member: { group_name: name, user_id: userId, role } }: { member: Member }): ReactNode {
  const t: Words = useWords();
  const form: UseFormReturnType<{ role: TeamRole }> = useForm({ initialValues: { role } });
  return (
    <Form
      form={form}
      send={(body) => api.PUT('/api/groups/{name}/members/{userId}', { params: { path: { name, userId } }, body })}
      onDone={closeDialog}
      onCancel={closeDialog}
    >
      <Select
        label={t.role}
        description={t.roleHints[form.values.role]}
        data={roleOptions(t)}
        {...form.getInputProps('role')}
      />
    </Form>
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
    const { success } = await dataOf(
      api.POST('/api/groups/{name}/members/by-username', { params: { path: { name }, query } }),
    );
    if (!success) throw ApiFailure.at(['username'], t.cannotBeAdded);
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
