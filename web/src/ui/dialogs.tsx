import { Button, Group, Stack, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { hasCode } from '../api/failure';
import { refresh } from '../api/queries';
import { type CommonWords, useCommonWords } from '../language/words';
import { notify, useSingleMutation } from './action';
import { Failure, messageOf } from './failure';
import { IconButton } from './icon-button';
import { Loading } from './loaded';
import { StopList, type Stops } from './stops';

/** It takes the place of any dialog that is open. */
export function openDialog(title: string, children: ReactNode, size: 'md' | 'lg' | 'xl' = 'md'): void {
  modals.closeAll();
  modals.open({ title, children, size });
}

export function closeDialog(): void {
  modals.closeAll();
}

interface Confirmation {
  /** What will happen, or be spent. */
  readonly consequence: ReactNode;
  /** Asks the server what would stop. The action is offered only once that is on screen. */
  readonly stops?: () => Promise<Stops>;
  readonly label: string;
  /** For an action that destroys nothing, whose button is then not red. */
  readonly isHarmless?: boolean;
  readonly send: () => Promise<unknown>;
  /** Runs before the refresh, so that it can leave the page of what is gone. */
  readonly onDone?: () => unknown;
}

/** Asks before something that is hard to take back. A refusal shows in the dialog. */
export function confirmAction(title: string, confirmation: Confirmation): void {
  openDialog(title, <Confirm {...confirmation} />);
}

function Confirm({ consequence, stops, label, isHarmless, send, onDone }: Confirmation): ReactNode {
  const t: CommonWords = useCommonWords();
  const preview: UseQueryResult<Stops> = useQuery({
    queryKey: ['stops', useId()],
    queryFn: () => stops!(),
    enabled: stops !== undefined,
    staleTime: 'static',
    gcTime: 0,
  });
  const { mutate, isPending, isSuccess, error } = useSingleMutation({
    mutationFn: send,
    onSuccess: async () => {
      closeDialog();
      await onDone?.();
      await refresh();
    },
    onError: (refusal) => {
      if (!hasCode(refusal, 'stale_version')) return;
      // The dialog would send the same old version again, and it hides the change that is to be looked over.
      closeDialog();
      notify(messageOf(refusal, t), 'yellow');
    },
  });
  return (
    <Stack>
      <Text component="div">{consequence}</Text>
      {preview.isLoading && <Loading />}
      {preview.data && <StopList {...preview.data} />}
      <Failure error={isSuccess ? null : (error ?? preview.error)} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={closeDialog} data-autofocus>
          {t.cancel}
        </Button>
        <Button
          color={isHarmless ? undefined : 'red'}
          disabled={stops !== undefined && !preview.isSuccess}
          loading={isPending || isSuccess}
          onClick={() => mutate()}
        >
          {label}
        </Button>
      </Group>
    </Stack>
  );
}

interface DeleteButtonProps extends Pick<Confirmation, 'send' | 'stops' | 'onDone'> {
  readonly name: string;
  readonly consequence?: string;
}

export function DeleteButton({ name, consequence, ...action }: DeleteButtonProps): ReactNode {
  const t: CommonWords = useCommonWords();
  const ask = (): void =>
    confirmAction(t.confirmDelete(name), { consequence: consequence ?? t.cannotBeUndone, label: t.delete, ...action });
  return <IconButton icon={Trash2} label={t.deleteNamed(name)} onClick={ask} />;
}
