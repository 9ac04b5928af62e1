import { Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

/** A row's first cell: a name, linked if it has a page, over its detail. */
export function Named({ name, to, detail }: { name: string; to?: string; detail?: string | null }): ReactNode {
  return (
    <>
      {to === undefined ? (
        <Text fw={500}>{name}</Text>
      ) : (
        <Anchor component={Link} to={to} fw={500}>
          {name}
        </Anchor>
      )}
      {detail && detail !== name && (
        <Text size="xs" c="dimmed" lineClamp={3} title={detail}>
          {detail}
        </Text>
      )}
    </>
  );
}
