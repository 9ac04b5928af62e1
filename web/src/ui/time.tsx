import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useFormats } from '../language/formats';

export function Time({ at }: { at: string }): ReactNode {
  return (
    <Text span c="dimmed" style={{ whiteSpace: 'nowrap' }}>
      {useFormats().time(at)}
    </Text>
  );
}
