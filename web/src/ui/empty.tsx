import { EmptyState } from '@mantine/core';
import { Inbox, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyProps {
  readonly icon?: LucideIcon;
  readonly title: string;
  readonly description?: string;
  /** The next step, as a button. */
  readonly children?: ReactNode;
}

export function Empty({ icon: Icon = Inbox, title, description, children }: EmptyProps): ReactNode {
  return (
    <EmptyState
      size="sm"
      py={40}
      px="md"
      variant="light"
      color="gray"
      icon={<Icon style={{ width: 22, height: 22 }} />}
      title={title}
      description={description}
    >
      {children && <EmptyState.Actions>{children}</EmptyState.Actions>}
    </EmptyState>
  );
}
