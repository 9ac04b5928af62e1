import { Tabs, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { CodeBlock } from '../../ui/copy';
import { useWords } from './words';

export function CodeView({ snippets }: { snippets: Readonly<Record<string, string>> }): ReactNode {
  return (
    <Tabs defaultValue="0">
      <Tabs.List mb="sm">
        {Object.keys(snippets).map((tool, index) => (
          <Tabs.Tab key={tool} value={String(index)}>
            {tool}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {Object.values(snippets).map((code, index) => (
        <Tabs.Panel key={index} value={String(index)}>
          <CodeBlock>{code}</CodeBlock>
        </Tabs.Panel>
      ))}
      <Text size="xs" c="dimmed" mt="sm">
        {useWords().codeHint}
      </Text>
    </Tabs>
  );
}
