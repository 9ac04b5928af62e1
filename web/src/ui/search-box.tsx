import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommonWords, useCommonWords } from '../language/words';

/** Reports what is typed after a pause, and `undefined` for nothing. */
export function SearchBox({ onSearch }: { onSearch: (text: string | undefined) => void }): ReactNode {
  const t: CommonWords = useCommonWords();
  const search: typeof onSearch = useDebouncedCallback(onSearch, 200);
  return (
    <TextInput
      size="xs"
      type="search"
      maxLength={200}
      aria-label={t.search}
      placeholder={t.search}
      leftSection={<Search />}
      onChange={({ target }) => search(target.value.trim() || undefined)}
    />
  );
}
