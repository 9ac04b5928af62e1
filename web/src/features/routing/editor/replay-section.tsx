import { Alert, Button, Divider, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { ChangeTotals, Difference } from '../../../records/changes';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { confirmAction } from '../../../ui/dialogs';
import { Failure } from '../../../ui/failure';
import { Section } from '../../../ui/section';
import type { Spec } from '../uses/console-use';
import { useWords, type Words } from './words';

const DIFFERENCES_SHOWN: number = 10;

export function ReplaySection({
  name,
  spec: { decision, rules, steps = {} },
}: {
  name: string;
  spec: Spec;
}): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const edit: Schemas['RuleEditDto'] = { decision, rules, steps };
  const path: { namespace: string; name: string } = { namespace, name };
  const { mutate, data, error, isPending, variables } = useMutation({
    mutationFn: (body: Schemas['RuleEditDto']) =>
      dataOf(api.POST('/api/v1/namespaces/{namespace}/bindings/{name}/replay', { params: { path }, body })),
  });
  const shadow = (): void =>
    confirmAction(t.shadowTitle, {
      consequence: t.shadowConsequence,
      label: t.shadow,
      send: () => api.PUT('/api/v1/namespaces/{namespace}/bindings/{name}/shadow', { params: { path }, body: edit }),
      onDone: () => notify(t.shadowStarted),
    });
  return (
    <Section title={t.replay} description={t.replayHint}>
      <Stack gap="sm">
        <Group gap="xs">
          <Button variant="default" leftSection={<History />} loading={isPending} onClick={() => mutate(edit)}>
            {t.replay}
          </Button>
          {can('update') && (
            <Button variant="subtle" onClick={shadow}>
              {t.shadow}
            </Button>
          )}
        </Group>
        <Failure error={error} />
        {data && (
          <Stack gap="sm" role="status">
            {JSON.stringify(variables) !== JSON.stringify(edit) && (
              <Alert color="yellow" p="xs">
                {t.outdated}
              </Alert>
            )}
            <Replayed {...data} />
          </Stack>
        )}
      </Stack>
    </Section>
  );
}

function Replayed(replay: Schemas['ReplayDto']): ReactNode {
  const t: Words = useWords();
  const { same, different, unanswered, items } = replay;
  if (same + different + unanswered === 0) return <Text c="dimmed">{t.nothingToReplay}</Text>;
  return (
    <>
      <ChangeTotals {...replay} />
      {items.slice(0, DIFFERENCES_SHOWN).map((difference) => (
        <Fragment key={difference.evaluationId}>
          <Divider color="var(--line-colour)" />
          <Difference {...difference} />
        </Fragment>
      ))}
      {different > DIFFERENCES_SHOWN && <Text c="dimmed">{t.more(different - DIFFERENCES_SHOWN)}</Text>}
    </>
  );
}
