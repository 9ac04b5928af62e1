import { TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { ApiFailure, type FieldProblem } from '../api/failure';
import { amountOf } from '../language/numbers';
import { currentWords } from '../language/words';

/** Keeps the text as it is typed. A number input drops what it does not expect, and so changes the amount unseen. */
export function MoneyInput(input: TextInputProps): ReactNode {
  return <TextInput leftSection="$" autoComplete="off" {...input} />;
}

/** What a `MoneyInput` holds, or `undefined` if it is blank. Anything else is refused at `path`. */
export function typedAmount(text: string, path: FieldProblem['path']): number | undefined {
  const amount: number | undefined = amountOf(text);
  if (amount === undefined && text.trim() !== '') throw ApiFailure.at(path, currentWords().notAnAmount);
  return amount;
}

export function amountText(amount: number | null | undefined): string {
  return amount?.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 9 }) ?? '';
}
