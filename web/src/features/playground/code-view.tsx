import { Tabs, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSdkModels } from '../../catalog/catalog';
import { CodeBlock } from '../../ui/copy';
import { Loaded } from '../../ui/loaded';
import type { PlaygroundRequest } from './request';
import { snippetsOf } from './snippets';
import { useWords, type Words } from './words';

/** `models` are catalog ids. */
export function CodeView({ models, request }: { models: readonly string[]; request: PlaygroundRequest }): ReactNode {
  const t: Words = useWords();
  return (
    <Loaded query={useSdkModels()}>
      {({ data }) => {
        const names: string[] = models.map((id) => data.find(({ catalog_id }) => catalog_id === id)?.id ?? id);
        return (
          <>
            <Snippets snippets={snippetsOf(location.origin, names, request)} />
            <Text size="xs" c="dimmed" mt="sm">
              {t.codeHint} {names.some((name) => models.includes(name)) && t.ambiguousHint}
            </Text>
          </>
        );
      }}
    </Loaded>
  );
}

function Snippets({ snippets }: { snippets: Readonly<Record<string, string>> }): ReactNode {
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
    </Tabs>
  );
}
