import { Box, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../../api/client';
import { useWords, type Words } from './words';

export function MessageText({ message }: { message: Schemas['StoryMessageDto'] }): ReactNode {
  const t: Words = useWords();
  const { text, editedText, missing } = message;
  if (missing) return <Text c="dimmed">{t.missing[missing]}</Text>;
  return (
    <Stack gap="xs">
      {text ? <WholeText label={t.message} text={text} /> : <Text c="dimmed">{t.noWords}</Text>}
      {editedText !== undefined && (
        <div>
          <Text size="xs" c="dimmed">
            {t.editedTo}
          </Text>
          <WholeText label={t.editedTo} text={editedText} />
        </div>
      )}
    </Stack>
  );
}

function WholeText({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <Box
      role="group"
      aria-label={label}
      tabIndex={0}
      mah={420}
      style={{ overflowY: 'auto', whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
    >
      {text}
    </Box>
  );
}
