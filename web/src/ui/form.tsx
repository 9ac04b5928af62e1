import { Alert, Button, Group, Stack } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { type KeyboardEvent, type ReactNode, type RefObject, useRef, useState } from 'react';
import { ApiFailure, type FieldProblem, hasCode, Unreachable } from '../api/failure';
import { refresh } from '../api/queries';
import { type CommonWords, currentWords, useCommonWords } from '../language/words';
import { notifyOfWarnings, useSingleMutation } from './action';
import { ConflictNotice } from './conflict-notice';
import type { EditState } from './edit';
import { Failure, messageOf } from './failure';
import { atInput, type InputProblem } from './input-problem';

interface FormProps<Values, Result> {
  /** From `useEdit` if it changes something that is stored, and otherwise from `useForm`. */
  readonly form: UseFormReturnType<Values> & Partial<EditState<Values>>;
  readonly send: (values: Values) => Promise<Result>;
  readonly onDone?: (result: Result) => void;
  readonly onCancel?: () => void;
  /** By default, Save. Null for a form that holds its own button, or that this user may only read. */
  readonly submitLabel?: string | null;
  /** Further buttons, at the left of the last row. */
  readonly actions?: ReactNode;
  /** The input at which a taken name shows, in a form that creates something by name. */
  readonly conflictAt?: string;
  /** Sending costs money, so only its button does it, and never Enter in an input. */
  readonly spends?: boolean;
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
  spends = false,
  children,
}: FormProps<Values, Result>): ReactNode {
  const t: CommonWords = useCommonWords();
  const element: RefObject<HTMLFormElement | null> = useRef(null);
  const [unplaced, setUnplaced] = useState<Error>();
  const { mutate, isPending } = useSingleMutation({
    mutationFn: async (values: Values) => {
      setUnplaced(undefined);
      form.onSending?.(values);
      const result: Result = await send(values);
      form.onSaved?.(values, result);
      return result;
    },
    onSuccess: async (result) => {
      notifyOfWarnings(result, t);
      await refresh();
      onDone?.(result);
    },
    onError: (error) => setUnplaced(showAtInputs(error, form, element.current, conflictAt) ? undefined : error),
  });
  const isStale: boolean = hasCode(unplaced, 'stale_version');
  // The notice says it better, and once that is answered the refusal is over.
  if (form.conflict && isStale) setUnplaced(undefined);
  const onlyReplyWasLost: boolean = (isStale || unplaced instanceof Unreachable) && form.hasArrived === true;

  function keepEnterInInput(event: KeyboardEvent): void {
    if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault();
  }

  return (
    <form
      ref={element}
      onKeyDown={spends ? keepEnterInInput : undefined}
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
        {form.conflict && (
          <div ref={reveal}>
            <ConflictNotice {...form.conflict} />
          </div>
        )}
        {unplaced && (
          <div ref={reveal}>
            {onlyReplyWasLost ? <Alert color="green" p="sm" title={t.saved} /> : <Failure error={unplaced} />}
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
              <Button type="submit" loading={isPending} disabled={form.conflict !== undefined}>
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
  const t: CommonWords = currentWords();
  const problems: readonly FieldProblem[] =
    conflictAt && hasCode(error, 'name_taken')
      ? [{ path: [conflictAt], problem: messageOf(error, t) }]
      : error.problems.map(({ path, problem }) => ({ path, problem: t.failures.problem(problem) }));
  const paths: Set<string> = new Set(inputs.keys());
  const placed: InputProblem[] = problems.flatMap((each) => {
    const found: InputProblem | undefined = atInput(each, paths);
    return found === undefined ? [] : [found];
  });
  form.setErrors(Object.fromEntries(placed));
  if (placed[0]) inputs.get(placed[0][0])!.focus();
  return placed.length > 0 && placed.length === problems.length;
}
