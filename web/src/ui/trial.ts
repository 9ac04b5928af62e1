import { type RefObject, useEffect, useRef } from 'react';
import { useSingleMutation } from './action';
import { isSame } from './differences';

export interface Trial<Result> {
  readonly run: () => void;
  readonly cancel: () => void;
  readonly isRunning: boolean;
  readonly result: Result | undefined;
  readonly error: Error | null;
  /** The input has changed since the run, so its result or error says nothing of what is on screen. */
  readonly isOutdated: boolean;
}

/** A call that stores nothing but may cost money, such as Try. It runs only when asked to, and can be cancelled. */
export function useTrial<Input, Result>(
  input: Input,
  send: (input: Input, signal: AbortSignal) => Promise<Result>,
  onError?: (error: Error) => void,
): Trial<Result> {
  const call: RefObject<AbortController | null> = useRef(null);
  const { mutate, reset, isPending, isIdle, data, error, variables } = useSingleMutation({
    mutationFn: async (tried: Input) => {
      call.current = new AbortController();
      return send(tried, call.current.signal);
    },
    onError,
  });
  useEffect(() => (): void => call.current?.abort(), []);
  return {
    run: (): void => {
      if (!isPending) mutate(input);
    },
    cancel: (): void => {
      call.current?.abort();
      reset();
    },
    isRunning: isPending,
    result: data,
    error,
    isOutdated: !isIdle && !isSame(variables, input),
  };
}
