import { Button, MultiSelect } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { type LucideIcon, RotateCw, Send, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { inBulk } from '../../../api/bulk';
import { api, type Schemas } from '../../../api/client';
import { namesOf, useResources } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { notify } from '../../../ui/action';
import { closeDialog, confirmAction, openDialog } from '../../../ui/dialogs';
import { Form } from '../../../ui/form';
import { IconButton } from '../../../ui/icon-button';
import { useWords, type Words } from './words';

type Selection = Schemas['HoldSelectionDto'];

interface HoldActionsProps {
  readonly selection: Selection;
  /** For a table's row. */
  readonly asIcons?: boolean;
}

/** What a member can do about the held messages of a selection, be that one or all. */
export function HoldActions({ selection, asIcons = false }: HoldActionsProps): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  if (!can('update')) return null;

  const many: 'one' | 'all' = selection.events === undefined ? 'all' : 'one';
  const act = (action: 'release' | 'dismiss'): Promise<number> =>
    inBulk(() =>
      api.POST(`/api/v1/namespaces/{namespace}/holds/${action}`, { params: { path: { namespace } }, body: selection }),
    );
  const judgeAgain = (): void =>
    confirmAction(t.judgeAgainTitle, {
      consequence: t.judgeAgainConsequence,
      label: t.judgeAgain[many],
      isHarmless: true,
      send: async () => notify(t.judging(await act('release'))),
    });
  const release = (): void => openDialog(t.releaseTitle, <ReleaseForm selection={selection} many={many} />);
  const dismiss = (): void =>
    confirmAction(t.dismissTitle[many], {
      consequence: t.dismissConsequence,
      label: t.dismiss[many],
      send: async () => notify(t.dismissed(await act('dismiss'))),
    });
  const offer = (Icon: LucideIcon, label: string, onClick: () => void): ReactNode =>
    asIcons ? (
      <IconButton icon={Icon} label={label} onClick={onClick} />
    ) : (
      <Button variant="default" size="xs" leftSection={<Icon />} onClick={onClick}>
        {label}
      </Button>
    );
  return (
    <>
      {selection.waitsFor === 'person' && offer(RotateCw, t.judgeAgain[many], judgeAgain)}
      {offer(Send, t.release[many], release)}
      {offer(X, t.dismiss[many], dismiss)}
    </>
  );
}

function ReleaseForm({ selection, many }: { selection: Selection; many: 'one' | 'all' }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const form: UseFormReturnType<{ agents: string[] }> = useForm({ initialValues: { agents: [] as string[] } });
  return (
    <Form
      form={form}
      submitLabel={t.release[many]}
      send={({ agents }) =>
        inBulk(() =>
          api.POST('/api/v1/namespaces/{namespace}/holds/release', {
            params: { path: { namespace } },
            body: { ...selection, agents },
          }),
        )
      }
      onDone={(count) => {
        closeDialog();
        notify(t.released(count));
      }}
      onCancel={closeDialog}
      spends
    >
      <MultiSelect
        label={t.releaseTo}
        description={t.releaseHint[many]}
        data={namesOf(useResources('agents').data)}
        searchable
        {...form.getInputProps('agents')}
      />
    </Form>
  );
}
