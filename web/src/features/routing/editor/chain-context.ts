import { type Context, createContext, type ReactNode, use } from 'react';
import type { FieldPath } from '../../../../../src/platform/errors/invalid-input';
import type { Chain } from '../../../../../src/workbench/rules/chain';
import type { Schemas } from '../../../api/client';
import type { Resource } from '../../../resources/resources';
import type { ConsoleUse } from '../uses/console-use';

export interface FieldProps {
  readonly 'data-path': string;
  readonly error: ReactNode;
}

/** What every part of the rule editor needs. */
export interface ChainEditing {
  readonly chain: Chain;
  readonly strategy: ConsoleUse;
  readonly change: (chain: Chain | undefined) => void;
  readonly decisions: readonly Resource<'decisions'>[];
  /** Those that a rule may name. */
  readonly agents: readonly string[];
  readonly isReadOnly: boolean;
  /** The rules that matched in the last try, if nothing has been edited since. */
  readonly matched: readonly Schemas['MatchedRuleDto'][];
  /** Makes an input the place for a field's errors, and unless `exact`, for those of its parts. */
  readonly field: (path: FieldPath, options?: { exact: boolean }) => FieldProps;
}

export const ChainContext: Context<ChainEditing | null> = createContext<ChainEditing | null>(null);

export function useChainEditing(): ChainEditing {
  return use(ChainContext)!;
}
