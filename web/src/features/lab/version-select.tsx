import { Select, type SelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useResource } from '../../resources/resources';
import { useWords, type Words } from './words';

/** An earlier version of a decision, or with no value its current one. */
export function VersionSelect({ decision, ...input }: SelectProps & { decision: string }): ReactNode {
  const t: Words = useWords();
  const current: number = useResource('decisions', decision).data?.status.version ?? 1;
  const earlier: number[] = Array.from({ length: current - 1 }, (_, index) => current - 1 - index);
  return (
    earlier.length > 0 && (
      <Select
        label={t.version}
        placeholder={t.currentVersion}
        data={earlier.map((version) => ({ value: String(version), label: t.versionOf(version) }))}
        allowDeselect
        clearable
        {...input}
      />
    )
  );
}
