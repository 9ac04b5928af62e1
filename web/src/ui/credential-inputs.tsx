import { Group, Input, PasswordInput, type PasswordInputProps, Stack, TextInput } from '@mantine/core';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isReservedHeader } from '../../../src/gateway/credentials/custom-headers';
import { objectOrEmpty } from '../../../src/platform/json/json-text';
import { ApiFailure } from '../api/failure';
import { type CommonWords, currentWords, useCommonWords } from '../language/words';
import { AddButton } from './add-button';
import { IconButton } from './icon-button';

/** How the server shows a stored secret. Sent back, it keeps that secret. */
export const STORED_SECRET: string = '***';

export type HeaderRow = readonly [name: string, value: string, isStored?: boolean];

export function headerRows(headers: unknown): HeaderRow[] {
  return Object.entries(objectOrEmpty(headers)).map(([name, value]) =>
    value === STORED_SECRET ? [name, '', true] : [name, String(value)],
  );
}

/** `field` is their input, where a header that the server would never send is refused. */
export function headersOf(rows: readonly HeaderRow[], field: string): Record<string, string> | undefined {
  const [unsent] = rows.find(([name]) => isReservedHeader(name)) ?? [];
  if (unsent !== undefined) throw ApiFailure.at([field], currentWords().headerNeverSent(unsent));
  if (rows.length === 0) return undefined;
  return Object.fromEntries(rows.map(([name, value, isStored]) => [name, value || (isStored ? STORED_SECRET : '')]));
}

export function KeyInput({ isStored, ...input }: PasswordInputProps & { isStored: boolean }): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    <PasswordInput
      label={t.apiKey}
      autoComplete="new-password"
      placeholder={isStored ? t.keyKept : undefined}
      {...input}
    />
  );
}

interface HeadersInputProps {
  readonly value?: HeaderRow[];
  readonly onChange: (rows: HeaderRow[]) => void;
  readonly error?: ReactNode;
  readonly 'data-path'?: string;
}

export function HeadersInput({ value: rows = [], onChange, error, 'data-path': path }: HeadersInputProps): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    <Input.Wrapper
      label={t.headers}
      labelElement="div"
      description={t.headersHint}
      error={error}
      data-path={path}
      tabIndex={-1}
    >
      <Stack gap="xs" my={6}>
        {rows.map(([name, value, isStored], index) => (
          <Group key={index} gap="xs" wrap="nowrap">
            <TextInput
              flex={1}
              required
              aria-label={t.headerName}
              placeholder={t.headerName}
              value={name}
              onChange={({ target }) => onChange(rows.with(index, [target.value, value, isStored]))}
            />
            <PasswordInput
              flex={1}
              autoComplete="new-password"
              aria-label={t.headerValue}
              placeholder={isStored ? t.keyKept : t.headerValue}
              value={value}
              onChange={({ target }) => onChange(rows.with(index, [name, target.value, isStored]))}
            />
            <IconButton icon={X} label={t.deleteNamed(name)} onClick={() => onChange(rows.toSpliced(index, 1))} />
          </Group>
        ))}
        <AddButton onClick={() => onChange([...rows, ['', '']])}>{t.addHeader}</AddButton>
      </Stack>
    </Input.Wrapper>
  );
}
