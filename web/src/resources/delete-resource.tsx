import type { ReactNode } from 'react';
import { DeleteButton } from '../ui/dialogs';
import { type Kind, useWrites } from './resources';

interface DeleteResourceProps {
  readonly kind: Kind;
  readonly name: string;
  readonly consequence?: string;
  readonly onDone?: () => unknown;
}

/** Lists what uses the resource before it offers to delete it. */
export function DeleteResource({ kind, name, ...dialog }: DeleteResourceProps): ReactNode {
  const { remove, stopsOf } = useWrites(kind);
  return <DeleteButton name={name} stops={() => stopsOf(name)} send={() => remove(name)} {...dialog} />;
}
