import { Button, Skeleton, Stack } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommonWords, useCommonWords } from '../language/words';
import { Empty } from './empty';
import { messageOf } from './failure';

interface LoadedProps<Data> {
  readonly query: { readonly data: Data | undefined; readonly error: Error | null; readonly refetch: () => unknown };
  readonly children: (data: Data) => ReactNode;
}

/** A query's loading and error states. A refresh that fails leaves the page, and any edit on it, in place. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  const t: CommonWords = useCommonWords();
  if (data !== undefined) return children(data);
  if (error === null) return <Loading />;
  return (
    <div role="alert">
      <Empty icon={TriangleAlert} title={t.loadFailed} description={messageOf(error, t)}>
        <Button variant="default" onClick={() => void refetch()}>
          {t.retry}
        </Button>
      </Empty>
    </div>
  );
}

export function Loading(): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    <Stack role="status" aria-label={t.loading} aria-busy p="md" gap="sm">
      {['40%', '90%', '70%'].map((width) => (
        <Skeleton key={width} height={14} width={width} />
      ))}
    </Stack>
  );
}
