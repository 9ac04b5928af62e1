import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationOptions, type UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { objectOrEmpty } from '../../../src/platform/json/json-text';
import { refresh } from '../api/queries';
import { type CommonWords, useCommonWords } from '../language/words';
import { messageOf } from './failure';

export function notify(message: ReactNode, color: 'green' | 'yellow' | 'red' = 'green'): void {
  const isGood: boolean = color === 'green';
  notifications.show({ message, color, withCloseButton: false, withBorder: true, autoClose: isGood ? 3000 : 10_000 });
}

/** The reply to a save may hold `status.warnings`, which no later read does. They stay until they are closed. */
export function notifyOfWarnings(reply: unknown, t: CommonWords): void {
  const { data: saved = reply } = objectOrEmpty(reply);
  const { warnings = [] } = objectOrEmpty(objectOrEmpty(saved).status) as { warnings?: string[] };
  for (const message of warnings) {
    notifications.show({
      title: t.savedWithWarnings,
      message: t.failures.problem(message),
      color: 'yellow',
      withBorder: true,
      autoClose: false,
      closeButtonProps: { 'aria-label': t.close },
    });
  }
}

/** A mutation that ignores an input while the same one is under way. `isPending` comes a render too late for that. */
export function useSingleMutation<Result, Input = void>(
  options: Omit<UseMutationOptions<Result, Error, Input>, 'onSettled'>,
): UseMutationResult<Result, Error, Input> {
  const [underWay] = useState(() => new Set<string>());
  const keyOf = (input: Input): string => JSON.stringify([input]);
  const mutation: UseMutationResult<Result, Error, Input> = useMutation({
    ...options,
    onSettled: (_result, _error, input) => void underWay.delete(keyOf(input)),
  });
  const mutate = (input: Input): void => {
    if (underWay.has(keyOf(input))) return;
    underWay.add(keyOf(input));
    mutation.mutate(input);
  };
  return { ...mutation, mutate: mutate as typeof mutation.mutate };
}

/** A write behind a button or a switch. It refreshes the page's data, and a failure shows as a notification. */
export function useAction<Result, Input = void>(
  send: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => void,
): UseMutationResult<Result, Error, Input> {
  const t: CommonWords = useCommonWords();
  return useSingleMutation({
    mutationFn: send,
    onSuccess: async (result) => {
      notifyOfWarnings(result, t);
      await refresh();
      onDone?.(result);
    },
    onError: (error) => notify(messageOf(error, t), 'red'),
  });
}
