import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommonWords, useCommonWords } from '../language/words';

interface SearchBoxProps {
  readonly onSearch: (text: string | undefined) => void;
  /** By default, Search. */
  readonly label?: string;
  readonly size?: 'xs' | 'sm';
}

/** Reports what is typed after a pause, and `undefined` for nothing. */
export function SearchBox({ onSearch, label, size = 'xs' }: SearchBoxProps): ReactNode {
  const t: CommonWords = useCommonWords();
  const search: typeof onSearch = useDebouncedCallback(onSearch, 200);
  return (
    <TextInput
      size={size}
      type="search"
      maxLength={200}
      aria-label={label ?? t.search}
      placeholder={label ?? t.search}
      leftSection={<Search />}
      onChange={({ target }) => search(target.value.trim() || undefined)}
    />
  );
}
