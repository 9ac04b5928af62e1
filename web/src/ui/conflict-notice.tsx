import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommonWords, useCommonWords } from '../language/words';
import { Change } from './change';
import type { Conflict } from './edit';

export function ConflictNotice({ changes, keepMine, discardMine }: Conflict): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    <Alert color="yellow" p="sm" icon={<GitMerge />} title={t.changedMeanwhile} styles={{ body: { minWidth: 0 } }}>
      <Stack gap="sm">
        {changes.map(({ path, before, after, isAlsoMine }) => (
          <Change
            key={path.join('.')}
            field={path.join('.')}
            before={before}
            after={after}
            badge={isAlsoMine && t.alsoChangedByYou}
          />
        ))}
        <Text size="xs">{t.changedMeanwhileHint}</Text>
        <Group gap="xs" justify="flex-end">
          <Button size="xs" variant="default" onClick={discardMine}>
            {t.discardMine}
          </Button>
          <Button size="xs" onClick={keepMine}>
            {t.keepMine}
          </Button>
        </Group>
      </Stack>
    </Alert>
  );
}
