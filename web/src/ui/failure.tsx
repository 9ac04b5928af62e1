import { Alert } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiFailure, hasCode, Unreachable } from '../api/failure';
import type { FailureWords } from '../language/failure-words';
import { type CommonWords, useCommonWords } from '../language/words';
import { problemSentence } from './input-problem';
import { UseList } from './stops';

/** Any error in the user's language. Where its code says too little, the server's own sentence follows. */
export function messageOf(error: Error, { failures }: { readonly failures: FailureWords }): string {
  if (error instanceof Unreachable) return failures.unreachable;
  if (!(error instanceof ApiFailure)) return error.message;
  if (error.problems.length > 0) {
    return error.problems.map(({ path, problem }) => problemSentence(path, failures.problem(problem))).join('; ');
  }
  return failures.codes[error.code ?? ''] ?? failures.other(error.status, error.message);
}

/** Shows nothing while there is no error. */
export function Failure({ error }: { error: Error | null | undefined }): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    error && (
      <Alert color="red" p="sm" icon={<CircleAlert />}>
        {messageOf(error, t)}
        {hasCode(error, 'in_use') && <UseList items={error.usedBy} />}
      </Alert>
    )
  );
}
