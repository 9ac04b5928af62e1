import { useForm, type UseFormReturnType } from '@mantine/form';
import { useEffectEvent, useLayoutEffect, useState } from 'react';
import { objectOrEmpty } from '../../../src/platform/json/json-text';
import { type Difference, differences, isSame, merged, valueAt } from './differences';

export interface Conflict {
  /** What the other person saved. */
  readonly changes: readonly (Difference & { readonly isAlsoMine: boolean })[];
  readonly keepMine: () => void;
  readonly discardMine: () => void;
}

/** What `Form` needs of an edit. */
export interface EditState<Values> {
  readonly conflict: Conflict | undefined;
  /** The last save is known to be stored, even if its reply was lost. */
  readonly hasArrived: boolean;
  readonly onSending: (sent: Values) => void;
  readonly onSaved: (sent: Values, reply: unknown) => void;
}

export type Edit<Values, Saved> = UseFormReturnType<Values> &
  EditState<Values> & {
    /** The stored copy that the edit builds on. Send its `resourceVersion`. */
    readonly base: Saved;
    readonly isEdited: boolean;
    /** Goes back to the newest stored copy. */
    readonly discard: () => void;
  };

interface Save<Values> {
  readonly sent: Values;
  /** The version that it built on, and the one that it made, once the reply has come. */
  readonly from: unknown;
  readonly to?: unknown;
}

/**
 * A form over something that is stored, and that others may change. Pass `saved` as its query gives it now, or
 * `undefined` for something new. An untouched form follows it. An edited one keeps what was typed, and `Form` shows the
 * other change. The form's `send` must return the saved resource.
 */
export function useEdit<Values extends object, Saved extends object | undefined>(
  saved: Saved,
  valuesOf: (saved: Saved) => Values,
): Edit<Values, Saved> {
  const [base, setBase] = useState(saved);
  const [save, setSave] = useState<Save<Values>>();
  const [initialValues] = useState(() => valuesOf(saved));
  const form = useForm({ initialValues }) as UseFormReturnType<Values>;
  const isEdited: boolean = !isSame(form.values, form.getInitialValues());

  const isOwn = (copy: Saved): boolean =>
    save !== undefined &&
    versionOf(copy) !== save.from &&
    (save.to === undefined ? isSame(valuesOf(copy), save.sent) : versionOf(copy) === save.to);

  function moveTo(values: Values): void {
    setBase(saved);
    form.setInitialValues(values);
    // Unlike `setValues`, a reset also drops the fields that are gone.
    if (!isSame(values, form.getValues())) form.reset();
    form.setInitialValues(valuesOf(saved));
  }

  const isMine: boolean = saved !== base && versionOf(saved) !== versionOf(base) && isOwn(saved);
  const keepMine = (): void =>
    moveTo(merged(isMine ? save!.sent : form.getInitialValues(), form.getValues(), valuesOf(saved)));
  const discard = (): void => moveTo(valuesOf(saved));

  const theirs: Difference[] = saved === base ? [] : differences(valuesOf(base), valuesOf(saved));
  const changes: Conflict['changes'] = theirs
    .filter(({ path, after }) => !isSame(valueAt(form.values, path), after))
    .map((change) => ({ ...change, isAlsoMine: !isSame(valueAt(form.values, change.path), change.before) }));
  const isInConflict: boolean = isEdited && !isMine && changes.length > 0;

  const follow = useEffectEvent((): void => (isMine || theirs.length > 0 ? keepMine() : setBase(saved)));
  useLayoutEffect(() => {
    // oxlint-disable-next-line react/set-state-in-effect -- the form keeps its values in refs, which a render may not write
    if (saved !== base && !isInConflict) follow();
  }, [saved, base, isInConflict]);

  return {
    ...form,
    base,
    isEdited,
    discard,
    conflict: isInConflict ? { changes, keepMine, discardMine: discard } : undefined,
    hasArrived: isOwn(base),
    onSending: (sent) => setSave({ sent, from: versionOf(base) }),
    onSaved: (sent, reply): void => {
      setSave({ sent, from: versionOf(base), to: versionOf(reply) });
      // What was typed while it was on its way still counts as unsaved.
      form.setInitialValues(sent);
    },
  };
}

function versionOf(resource: unknown): unknown {
  return objectOrEmpty(objectOrEmpty(resource).metadata).resourceVersion;
}
