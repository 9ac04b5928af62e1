import { Alert, Box, SegmentedControl, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { objectOrEmpty } from '../../../../src/platform/json/json-text';
import type { Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { CodeBlock } from '../../ui/copy';
import { optionsOf } from '../../ui/filter';
import { Section } from '../../ui/section';
import { useWords, type Words } from './words';

interface Said {
  readonly sender: string;
  readonly text: string;
}

export function SentState({
  evaluation: { input, context, title },
}: {
  evaluation: Schemas['EvaluationDto'];
}): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const [view, setView] = useState('conversation');
  const messages: Said[] = messagesIn(input);
  return (
    <Section
      title={t.sent}
      description={context && t.size(number(context.bytes), number(context.budget))}
      actions={
        messages.length > 0 && (
          <SegmentedControl
            size="xs"
            aria-label={t.sent}
            value={view}
            onChange={setView}
            data={optionsOf({ conversation: t.conversation, exact: t.exactState })}
          />
        )
      }
    >
      <Stack gap="sm">
        {input === undefined ? (
          <>
            {title && <Text>{title}</Text>}
            <Text c="dimmed">{t.nothingSent}</Text>
          </>
        ) : view === 'conversation' && messages.length > 0 ? (
          <Conversation messages={messages} />
        ) : (
          <CodeBlock>{typeof input === 'string' ? input : JSON.stringify(input, null, 2)}</CodeBlock>
        )}
        {context?.partial && (
          <Alert color="yellow" p="xs" title={t.partial}>
            {[...context.reasons, ...(context.omittedMessages > 0 ? [t.omitted(context.omittedMessages)] : [])].join(
              ' · ',
            )}
          </Alert>
        )}
      </Stack>
    </Section>
  );
}

function Conversation({ messages }: { messages: readonly Said[] }): ReactNode {
  const t: Words = useWords();
  // A reversed column starts scrolled to its end, where the judged message is.
  return (
    <Box
      role="group"
      aria-label={t.conversation}
      tabIndex={0}
      mah={360}
      display="flex"
      style={{ overflowY: 'auto', flexDirection: 'column-reverse' }}
    >
      <div>
        {messages.map(({ sender, text }, index) => {
          const isCurrent: boolean = index === messages.length - 1;
          return (
            <Box
              key={index}
              px="sm"
              py={isCurrent ? 'xs' : 4}
              bdrs="md"
              bg={isCurrent ? 'var(--track-colour)' : undefined}
            >
              <Text size="xs" c="dimmed">
                {sender}
              </Text>
              <Text c={isCurrent ? undefined : 'dimmed'} style={{ whiteSpace: 'pre-wrap' }}>
                {text}
              </Text>
            </Box>
          );
        })}
      </div>
    </Box>
  );
}

/** None for a state that is no conversation: a caller of the API may send any JSON. */
function messagesIn(state: unknown): Said[] {
  const { history, currentMessage } = objectOrEmpty(state);
  if (typeof objectOrEmpty(currentMessage).text !== 'string') return [];
  return [...(Array.isArray(history) ? (history as unknown[]) : []), currentMessage].flatMap((entry) => {
    const { text, sender } = objectOrEmpty(entry);
    const { id } = objectOrEmpty(sender);
    return typeof text === 'string' ? { text, sender: typeof id === 'string' ? id : '' } : [];
  });
}
