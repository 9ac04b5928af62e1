import { Button, Group, Stack, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { refresh } from '../api/queries';
import { type CommonWords, useCommonWords } from '../language/words';
import { Failure } from './failure';
import { IconButton } from './icon-button';

/** It takes the place of any dialog that is open. */
export function openDialog(title: string, children: ReactNode, size: 'md' | 'lg' | 'xl' = 'md'): void {
  modals.closeAll();
  modals.open({ title, children, size });
}

export function closeDialog(): void {
  modals.closeAll();
}

interface Confirmation {
  readonly consequence: string;
  readonly label: string;
  readonly send: () => Promise<unknown>;
  /** Runs before the refresh, so that it can leave the page of what is gone. */
  readonly onDone?: () => unknown;
}

/** Asks before something that is hard to take back. A refusal shows in the dialog. */
export function confirmAction(title: string, confirmation: Confirmation): void {
  openDialog(title, <Confirm {...confirmation} />);
}

function Confirm({ consequence, label, send, onDone }: Confirmation): ReactNode {
  const t: CommonWords = useCommonWords();
  const { mutate, isPending, error } = useMutation({
    mutationFn: send,
    onSuccess: async () => {
      closeDialog();
      await onDone?.();
      await refresh();
    },
  });
  return (
    <Stack>
      <Text>{consequence}</Text>
      <Failure error={error} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={closeDialog} data-autofocus>
          {t.cancel}
        </Button>
        <Button color="red" loading={isPending} onClick={() => mutate()}>
          {label}
        </Button>
      </Group>
    </Stack>
  );
}

interface DeleteButtonProps extends Pick<Confirmation, 'send' | 'onDone'> {
  readonly name: string;
  readonly consequence?: string;
}

export function DeleteButton({ name, consequence, ...action }: DeleteButtonProps): ReactNode {
  const t: CommonWords = useCommonWords();
  const ask = (): void =>
    confirmAction(t.confirmDelete(name), { consequence: consequence ?? t.cannotBeUndone, label: t.delete, ...action });
  return <IconButton icon={Trash2} label={t.deleteNamed(name)} onClick={ask} />;
}
