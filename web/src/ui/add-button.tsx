import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';

/** Adds a row to a list in a form. */
export function AddButton(props: { onClick: () => void; disabled?: boolean; children: string }): ReactNode {
  return (
    <Button variant="subtle" size="compact-sm" w="fit-content" leftSection={<Plus />} data-repeatable {...props} />
  );
}
