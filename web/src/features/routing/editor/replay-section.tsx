import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { ReplayResult } from '../../../records/changes';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { confirmAction } from '../../../ui/dialogs';
import { Failure } from '../../../ui/failure';
import { Section } from '../../../ui/section';
import { useTrial } from '../../../ui/trial';
import type { Spec } from '../uses/console-use';
import { useWords, type Words } from './words';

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
  const { run, cancel, isRunning, result, error, isOutdated } = useTrial(edit, (body, signal) =>
    dataOf(api.POST('/api/v1/namespaces/{namespace}/bindings/{name}/replay', { params: { path }, body, signal })),
  );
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
          <Button variant="default" leftSection={<History />} loading={isRunning} onClick={run}>
            {t.replay}
          </Button>
          {isRunning && (
            <Button variant="subtle" onClick={cancel}>
              {t.cancel}
            </Button>
          )}
          {can('update') && (
            <Button variant="subtle" onClick={shadow}>
              {t.shadow}
            </Button>
          )}
        </Group>
        <Failure error={error} />
        {result && (
          <Stack gap="sm" role="status">
            {isOutdated && (
              <Alert color="yellow" p="xs">
                {t.outdated}
              </Alert>
            )}
            {result.same + result.different + result.unanswered === 0 ? (
              <Text c="dimmed">{t.nothingToReplay}</Text>
            ) : (
              <ReplayResult {...result} />
            )}
          </Stack>
        )}
      </Stack>
    </Section>
  );
}
