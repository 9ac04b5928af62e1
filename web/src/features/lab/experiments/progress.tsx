import { Badge, Progress, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { useWords, type Words } from '../words';

type Experiment = Schemas['ExperimentDto'];

const COLOURS: Readonly<Record<Experiment['state'], string>> = {
  queued: 'gray',
  running: 'indigo',
  completed: 'green',
  cancelled: 'gray',
  stopped: 'yellow',
};

export function isActive({ state }: Experiment): boolean {
  return state === 'queued' || state === 'running';
}

/** The rows that a resumed run would ask about. */
export function rowsLeftIn({ progress: { pending, unavailable } }: Experiment): number {
  return pending + unavailable;
}

export function StateBadge({ state, failed }: Experiment): ReactNode {
  return <Badge color={failed ? 'red' : COLOURS[state]}>{useWords().states[failed ? 'failed' : state]}</Badge>;
}

export function ProgressBar({ progress: { rows, pending, refused, unavailable }, cost }: Experiment): ReactNode {
  const t: Words = useWords();
  const { number, dollars } = useFormats();
  const notes: (string | false)[] = [
    t.rowsDone(number(rows - pending), number(rows)),
    refused > 0 && `${t.rowStates.refused} ${number(refused)}`,
    unavailable > 0 && `${t.rowStates.unavailable} ${number(unavailable)}`,
    cost !== null && cost > 0 && dollars(cost),
  ];
  return (
    <Stack gap={4} miw={120}>
      <Progress
        aria-label={t.progress}
        value={Math.floor((100 * (rows - pending)) / Math.max(rows, 1))}
        transitionDuration={400}
      />
      <Text size="xs" c="dimmed">
        {notes.filter(Boolean).join(' · ')}
      </Text>
    </Stack>
  );
}
