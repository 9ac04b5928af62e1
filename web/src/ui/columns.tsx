import { Grid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';

/** A wide column and a narrow one, which goes below it on a small screen. */
export function Columns({ aside, children }: { aside: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Grid gap="lg" columns={19}>
      <Grid.Col span={{ base: 19, lg: 12 }} miw={0}>
        <Stack gap="lg">{children}</Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 19, lg: 7 }} miw={0}>
        <Stack gap="lg">{aside}</Stack>
      </Grid.Col>
    </Grid>
  );
}
