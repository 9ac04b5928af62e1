import { Button, MultiSelect } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../api/client';
import { namesOf, useResources, withoutBlanks } from '../resources/resources';
import { useSession } from '../session/session';
import { notify } from '../ui/action';
import { closeDialog, openDialog } from '../ui/dialogs';
import { Form } from '../ui/form';
import type { Story } from './story';
import { useWords, type Words } from './words';

/** Offered while the binding that judged a message, or one that has taken its place, has an agent that lacks it. */
export function ReleaseButton({
  story,
  evaluation,
}: {
  story: Story;
  evaluation: Schemas['EvaluationDto'];
}): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { id, binding, reason, runtime, agents, deliveredTo = agents, releasedTo } = evaluation;
  const { data: saved } = useResources('bindings');
  const bindings: readonly string[] =
    binding !== null && namesOf(saved).includes(binding) ? [binding] : story.coveredBy;
  const lacking: string[] = namesOf(
    useResources('agents').data?.filter(
      ({ metadata, status }) =>
        status.usedBy.some(({ kind, name }) => kind === 'Binding' && bindings.includes(name)) &&
        !story.deliveries.some(({ agent }) => agent === metadata.name),
    ),
  );
  const isOfRouting: boolean = runtime === undefined && reason !== 'released' && reason !== 'echo';
  if (!can('update') || !saved || !isOfRouting || story.message.missing || lacking.length === 0) return null;

  const reachedNobody: boolean = deliveredTo.length === 0 && releasedTo === undefined;
  return (
    <Button
      size="xs"
      variant={reachedNobody ? 'filled' : 'default'}
      leftSection={<Send />}
      onClick={() => openDialog(t.releaseTitle, <ReleaseForm id={id} agents={lacking} />)}
    >
      {reachedNobody ? t.release : t.releaseToAnother}
    </Button>
  );
}

function ReleaseForm({ id, agents }: { id: number; agents: string[] }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const form: UseFormReturnType<{ agents: string[] }> = useForm({
    initialValues: { agents: agents.length === 1 ? agents : [] },
  });
  return (
    <Form
      form={form}
      submitLabel={t.release}
      send={(values) =>
        dataOf(
          api.POST('/api/v1/namespaces/{namespace}/evaluations/{id}/release', {
            params: { path: { namespace, id } },
            body: withoutBlanks(values),
          }),
        )
      }
      onDone={(deliveries) => {
        closeDialog();
        notify(t.released(deliveries.map(({ agent }) => agent).join(', ')));
      }}
      onCancel={closeDialog}
      spends
    >
      <MultiSelect label={t.releaseTo} description={t.releaseHint} data={agents} {...form.getInputProps('agents')} />
    </Form>
  );
}
