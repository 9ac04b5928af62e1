import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCommonWords } from '../language/words';

/** Marks answers to an input that has been edited since. */
export function Outdated(): ReactNode {
  return (
    <Alert role="status" color="yellow" p="xs">
      {useCommonWords().outdated}
    </Alert>
  );
}
