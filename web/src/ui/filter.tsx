import { type ComboboxData, Select } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';

/** A value that is kept in the address, so that it survives a reload and can be shared. */
export function useFilter<Value extends string = string>(
  name: string,
): [value: Value | undefined, set: (value: string | null) => void] {
  const [parameters, setParameters] = useSearchParams();
  const set = (value: string | null): void => {
    const next: URLSearchParams = new URLSearchParams(parameters);
    if (value === null) next.delete(name);
    else next.set(name, value);
    setParameters(next, { replace: true });
  };
  return [(parameters.get(name) || undefined) as Value | undefined, set];
}

export function optionsOf(labels: Readonly<Record<string, string>>): { value: string; label: string }[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

/** Choosing the chosen option again clears it, which is the keyboard's way. */
export function Filter({ name, label, data }: { name: string; label: string; data: ComboboxData }): ReactNode {
  const [value, set] = useFilter(name);
  return (
    <Select
      aria-label={label}
      placeholder={label}
      data={data}
      value={value ?? null}
      onChange={set}
      clearable
      allowDeselect
      flex="1 1 9rem"
      maw={220}
    />
  );
}
