import { Group, Radio, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { type Use, USES } from '../../../../../src/workbench/rules/chain';
import type { Resource } from '../../../resources/resources';
import { Section } from '../../../ui/section';
import { useWords as useRoutingWords } from '../words';
import { type Draft, type DraftForm, newDraft } from './draft';
import { useWords, type Words } from './words';

/** The name and the use of a new binding. */
export function UseSection({
  form,
  decisions,
}: {
  form: DraftForm;
  decisions: readonly Resource<'decisions'>[];
}): ReactNode {
  const t: Words = useWords();
  const { uses } = useRoutingWords();
  const { name, decision, use: current } = form.values;
  // Each use has fields and rules of its own, so only the name and the decision carry over.
  const switchTo = (use: Use): void => {
    const cleared: Partial<Draft> = Object.fromEntries(Object.keys(form.values).map((key) => [key, undefined]));
    form.setValues({
      ...cleared,
      ...newDraft(
        name,
        use,
        decisions.find(({ metadata }) => metadata.name === decision),
      ),
    });
  };
  return (
    <Section title={t.use}>
      <Stack gap="sm">
        <Radio.Group aria-label={t.use} value={current} onChange={(use) => switchTo(use as Use)}>
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
            {USES.map((use) => (
              <Radio.Card key={use} value={use} p="xs">
                <Group gap="xs" wrap="nowrap" align="flex-start">
                  <Radio.Indicator size="xs" mt={2} />
                  <div>
                    <Text fw={500}>{uses[use]}</Text>
                    <Text size="xs" c="dimmed">
                      {t.useHints[use]}
                    </Text>
                  </div>
                </Group>
              </Radio.Card>
            ))}
          </SimpleGrid>
        </Radio.Group>
        <TextInput label={t.name} {...form.getInputProps('name')} />
      </Stack>
    </Section>
  );
}
