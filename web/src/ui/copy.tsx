import { Alert, Box, Button, Code, Stack, Text } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { type CommonWords, useCommonWords } from '../language/words';
import { closeDialog, openDialog } from './dialogs';
import { IconButton } from './icon-button';

export function CopyButton({ value }: { value: string }): ReactNode {
  const t: CommonWords = useCommonWords();
  const { copy, copied } = useClipboard();
  // Browsers offer the clipboard only over HTTPS and on localhost.
  return (
    isSecureContext && (
      <IconButton icon={copied ? Check : Copy} label={copied ? t.copied : t.copy} onClick={() => copy(value)} />
    )
  );
}

/** Code, JSON or an address, with a button that copies it. */
export function CodeBlock({ children }: { children: string }): ReactNode {
  return (
    <Box pos="relative">
      <Code
        block
        tabIndex={0}
        mah={440}
        p="sm"
        pr={44}
        bg="var(--page-colour)"
        style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}
      >
        {children}
      </Code>
      <Box pos="absolute" top={7} right={8}>
        <CopyButton value={children} />
      </Box>
    </Box>
  );
}

/** Shows secrets that the server will not show again, by their labels. */
export function showSecrets(title: string, secrets: Readonly<Record<string, string>>): void {
  openDialog(title, <Secrets secrets={secrets} />, 'lg');
}

function Secrets({ secrets }: { secrets: Readonly<Record<string, string>> }): ReactNode {
  const t: CommonWords = useCommonWords();
  return (
    <Stack>
      <Alert color="yellow" p="sm" icon={<KeyRound />}>
        {t.shownOnce}
      </Alert>
      {Object.entries(secrets).map(([label, secret]) => (
        <div key={label}>
          <Text fw={500} mb={4}>
            {label}
          </Text>
          <CodeBlock>{secret}</CodeBlock>
        </div>
      ))}
      <Button ml="auto" onClick={closeDialog}>
        {t.done}
      </Button>
    </Stack>
  );
}
