import type { ReactNode } from 'react';
import { useCatalog } from '../../catalog/catalog';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Section } from '../../ui/section';
import { DataTable } from '../../ui/table';
import { useWords, type Words } from './words';

export function PlaygroundPage(): ReactNode {
  const t: Words = useWords();
  return (
    <Page title={t.title}>
      <Section title={t.models} flush>
        <Loaded query={useCatalog()}>
          {({ models }) => (
            <DataTable
              label={t.models}
              rows={models}
              rowKey={({ id }) => id}
              columns={[{ title: t.name, cell: ({ displayName }) => displayName }]}
            />
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
