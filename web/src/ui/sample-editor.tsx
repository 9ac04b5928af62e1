import { Group, Stack, Textarea, TextInput } from '@mantine/core';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { type CommonWords, useCommonWords } from '../language/words';
import { AddButton } from './add-button';
import { IconButton } from './icon-button';

type Sample = Schemas['SampleDto'];
type Message = Schemas['SampleMessageDto'];

/** A made-up conversation: earlier messages, oldest first, and then the one that is judged. */
export function SampleEditor({ value, onChange }: { value: Sample; onChange: (sample: Sample) => void }): ReactNode {
  const t: CommonWords = useCommonWords();
  const { history = [] } = value;
  const setHistory = (messages: Message[]): void => onChange({ ...value, history: messages });
  return (
    <Stack gap="xs">
      {history.map((message, index) => (
        <Group key={index} gap="xs" wrap="nowrap" align="flex-start">
          <TextInput
            size="xs"
            w={104}
            aria-label={t.sender}
            placeholder={t.sender}
            value={message.sender ?? ''}
            onChange={({ target }) =>
              setHistory(history.with(index, { ...message, sender: target.value || undefined }))
            }
          />
          <Textarea
            size="xs"
            flex={1}
            autosize
            maxRows={6}
            aria-label={t.earlierMessage(index + 1)}
            value={message.text}
            onChange={({ target }) => setHistory(history.with(index, { ...message, text: target.value }))}
          />
          <IconButton
            icon={X}
            label={t.deleteNamed(t.earlierMessage(index + 1))}
            onClick={() => setHistory(history.toSpliced(index, 1))}
          />
        </Group>
      ))}
      <AddButton onClick={() => setHistory([...history, { text: '' }])}>{t.addEarlierMessage}</AddButton>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <TextInput
          w={104}
          label={t.sender}
          value={value.sender ?? ''}
          onChange={({ target }) => onChange({ ...value, sender: target.value || undefined })}
        />
        <Textarea
          flex={1}
          autosize
          minRows={2}
          maxRows={12}
          label={t.message}
          value={value.text}
          onChange={({ target }) => onChange({ ...value, text: target.value })}
        />
      </Group>
    </Stack>
  );
}
