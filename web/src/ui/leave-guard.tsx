import { Button, Group, Modal, Text } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { type Blocker, useBeforeUnload, useBlocker } from 'react-router';
import { type CommonWords, useCommonWords } from '../language/words';
import { isSame } from './differences';

/** Asks before an edit is left behind. */
export function LeaveGuard<Values>({ form }: { form: UseFormReturnType<Values> }): ReactNode {
  const t: CommonWords = useCommonWords();
  const isEdited = (): boolean => !isSame(form.getValues(), form.getInitialValues());
  const blocker: Blocker = useBlocker(isEdited);
  useBeforeUnload((event) => {
    if (isEdited()) event.preventDefault();
  });
  return (
    <Modal
      opened={blocker.state === 'blocked'}
      onClose={() => blocker.reset?.()}
      title={t.unsaved}
      withCloseButton={false}
    >
      <Text>{t.unsavedHint}</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" onClick={() => blocker.reset?.()}>
          {t.stay}
        </Button>
        <Button color="red" onClick={() => blocker.proceed?.()}>
          {t.leave}
        </Button>
      </Group>
    </Modal>
  );
}
