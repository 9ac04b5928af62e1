import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { refresh } from '../api/queries';
import { type CommonWords, useCommonWords } from '../language/words';
import { messageOf } from './failure';

export function notify(message: string, color: 'green' | 'red' = 'green'): void {
  notifications.show({
    message,
    color,
    withCloseButton: false,
    withBorder: true,
    autoClose: color === 'red' ? 10_000 : 3000,
  });
}

/** A write behind a button or a switch. It refreshes the page's data, and a failure shows as a notification. */
export function useAction<Result, Input = void>(
  send: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
): UseMutationResult<Result, Error, Input> {
  const t: CommonWords = useCommonWords();
  return useMutation({
    mutationFn: send,
    onSuccess: async (result) => {
      await refresh();
      onDone?.(result);
    },
    onError: (error) => notify(messageOf(error, t), 'red'),
  });
}
