import { Button, Group, Stack } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, type RefObject, useRef, useState } from 'react';
import { ApiFailure, type FieldProblem } from '../api/failure';
import { refresh } from '../api/queries';
import { type CommonWords, useCommonWords } from '../language/words';
import { Failure } from './failure';
import { atInput, type InputProblem } from './input-problem';

interface FormProps<Values, Result> {
  readonly form: UseFormReturnType<Values>;
  readonly send: (values: Values) => Promise<Result>;
  readonly onDone?: (result: Result) => void;
  readonly onCancel?: () => void;
  /** By default, Save. Null for a form that holds its own button, or that this user may only read. */
  readonly submitLabel?: string | null;
  /** Further buttons, at the left of the last row. */
  readonly actions?: ReactNode;
  /** The input at which a taken name shows, in a form that creates something by name. */
  readonly conflictAt?: string;
  readonly children: ReactNode;
}

/** Sends a form and refreshes the page's data. Each of the server's field errors shows at its input, and others below. */
export function Form<Values, Result>({
  form,
  send,
  onDone,
  onCancel,
  submitLabel,
  actions,
  conflictAt,
  children,
}: FormProps<Values, Result>): ReactNode {
  const t: CommonWords = useCommonWords();
  const element: RefObject<HTMLFormElement | null> = useRef(null);
  const [unplaced, setUnplaced] = useState<Error>();
  const { mutate, isPending } = useMutation({
    mutationFn: async (values: Values) => send(values),
    onMutate: () => setUnplaced(undefined),
    onSuccess: async (result) => {
      await refresh();
      onDone?.(result);
    },
    onError: (error) => setUnplaced(showAtInputs(error, form, element.current, conflictAt) ? undefined : error),
  });
  return (
    <form
      ref={element}
      onSubmit={(event) => {
        // React would pass the event of a dialog's form on to the form that opened the dialog.
        event.stopPropagation();
        form.onSubmit((values) => {
          if (!isPending) mutate(values);
        })(event);
      }}
    >
      <Stack>
        {children}
        {unplaced && (
          <div ref={reveal}>
            <Failure error={unplaced} />
          </div>
        )}
        {(submitLabel !== null || actions) && (
          <Group gap="xs" justify="flex-end">
            {actions && (
              <Group gap="xs" mr="auto">
                {actions}
              </Group>
            )}
            {onCancel && (
              <Button variant="default" onClick={onCancel}>
                {t.cancel}
              </Button>
            )}
            {submitLabel !== null && (
              <Button type="submit" loading={isPending}>
                {submitLabel ?? t.save}
              </Button>
            )}
          </Group>
        )}
      </Stack>
    </form>
  );
}

/** A long form can be sent while its end is out of sight. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** Shows an error's problems at the inputs under `root`, and focuses the first. False if any of it found no input. */
export function showAtInputs(
  error: Error,
  form: Pick<UseFormReturnType<unknown>, 'setErrors'>,
  root: Element | null,
  conflictAt?: string,
): boolean {
  if (!(error instanceof ApiFailure) || root === null) return false;
  // `getInputProps` marks each input with its path.
  const inputs: Map<string, HTMLElement> = new Map(
    [...root.querySelectorAll<HTMLElement>('[data-path]')].map((input) => [input.dataset.path!, input]),
  );
  const problems: readonly FieldProblem[] =
    error.isConflict && conflictAt ? [{ path: [conflictAt], problem: error.message }] : error.problems;
  const paths: Set<string> = new Set(inputs.keys());
  const placed: InputProblem[] = problems.flatMap((each) => {
    const found: InputProblem | undefined = atInput(each, paths);
    return found === undefined ? [] : [found];
  });
  form.setErrors(Object.fromEntries(placed));
  if (placed[0]) inputs.get(placed[0][0])!.focus();
  return placed.length > 0 && placed.length === problems.length;
}
