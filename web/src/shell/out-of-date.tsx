import { Alert, Button, Group, Text } from '@mantine/core';
import { notifyManager } from '@tanstack/react-query';
import { CloudOff } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { queryClient, refresh } from '../api/queries';
import { useLogin } from '../api/token';
import { messageOf } from '../ui/failure';
import { useWords, type Words } from './words';

/** Shows while anything on screen is a copy that could not be read again. */
export function OutOfDate(): ReactNode {
  const t: Words = useWords();
  const error: Error | null = useSyncExternalStore(onQueryChange, failedRefresh);
  return (
    useLogin() === 'active' &&
    error && (
      <Alert role="status" color="yellow" p="sm" mb="md" icon={<CloudOff />}>
        <Group justify="space-between" gap="xs">
          <Text flex="1 1 14rem">
            {t.outOfDate} {messageOf(error, t)}
          </Text>
          <Button size="xs" variant="default" onClick={() => void refresh()}>
            {t.retry}
          </Button>
        </Group>
      </Alert>
    )
  );
}

function onQueryChange(listener: () => void): () => void {
  return queryClient.getQueryCache().subscribe(notifyManager.batchCalls(listener));
}

function failedRefresh(): Error | null {
  const [failed] = queryClient
    .getQueryCache()
    .findAll({ type: 'active', predicate: ({ state }) => state.error !== null && state.data !== undefined });
  return failed?.state.error ?? null;
}
