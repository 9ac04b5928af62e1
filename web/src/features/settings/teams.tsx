import { Button } from '@mantine/core';
import { Plus, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { teamLabel, useSession } from '../../session/session';
import { openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { DataTable } from '../../ui/table';
import { Members } from './members';
import { TeamForm } from './team-form';
import { useWords, type Words } from './words';

export function Teams(): ReactNode {
  const t: Words = useWords();
  const { teams, namespace } = useSession();
  const current: Schemas['GroupDto'] | undefined = teams.find(({ name }) => name === namespace);
  return (
    <>
      {current && <Members team={current} />}
      <Section
        title={t.yourTeams}
        description={t.teamsHint}
        flush
        actions={
          <Button
            size="xs"
            variant={current ? 'default' : 'filled'}
            leftSection={<Plus />}
            onClick={() => openDialog(t.newTeam, <TeamForm />)}
          >
            {t.newTeam}
          </Button>
        }
      >
        <DataTable
          label={t.yourTeams}
          rows={teams}
          rowKey={({ id }) => id}
          empty={<Empty icon={Users} title={t.noTeams} />}
          columns={[
            {
              title: t.name,
              cell: (team) => (
                <Named
                  name={teamLabel(team, teams)}
                  detail={team.description || team.name}
                  to={`/settings?namespace=${encodeURIComponent(team.name)}`}
                />
              ),
            },
            { title: t.yourRole, cell: ({ my_role }) => t.roles[my_role] },
            { title: t.members, right: true, cell: ({ member_count }) => member_count },
          ]}
        />
      </Section>
    </>
  );
}
