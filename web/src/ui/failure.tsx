import { Alert } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Unreachable } from '../api/failure';
import { type CommonWords, useCommonWords } from '../language/words';

export function messageOf(error: Error, t: Pick<CommonWords, 'unreachable'>): string {
  return error instanceof Unreachable ? t.unreachable : error.message;
}

/** Shows nothing while there is no error. */
export function Failure({ error }: { error: Error | null | undefined }): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    error && (
      <Alert color="red" p="sm" icon={<CircleAlert />}>
        {messageOf(error, t)}
      </Alert>
    )
  );
}
