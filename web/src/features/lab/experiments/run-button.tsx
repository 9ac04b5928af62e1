import { Button, type ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { useSession } from '../../../session/session';
import { useAction } from '../../../ui/action';
import { confirmAction } from '../../../ui/dialogs';
import { useWords, type Words } from '../words';
import { isActive, rowsLeftIn } from './progress';

/** Cancels a run that is under way, or resumes one that has rows left. */
export function RunButton({
  experiment,
  size,
}: { experiment: Schemas['ExperimentDto'] } & Pick<ButtonProps, 'size'>): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const { number } = useFormats();
  const send = (step: 'cancel' | 'resume'): Promise<unknown> =>
    api.POST(`/api/v1/namespaces/{namespace}/experiments/{id}/${step}`, {
      params: { path: { namespace, id: experiment.id } },
    });
  const { mutate: cancel, isPending } = useAction(() => send('cancel'));
  const resume = (): void =>
    confirmAction(t.resume, {
      consequence: t.resumeConsequence(number(rowsLeftIn(experiment)), experiment.model),
      label: t.resume,
      isHarmless: true,
      send: () => send('resume'),
    });
  if (!can('update') || experiment.imported) return null;
  if (isActive(experiment)) {
    return (
      <Button variant="default" size={size} loading={isPending} onClick={() => cancel()}>
        {t.stop}
      </Button>
    );
  }
  return (
    rowsLeftIn(experiment) > 0 && (
      <Button size={size} onClick={resume}>
        {t.resume}
      </Button>
    )
  );
}
