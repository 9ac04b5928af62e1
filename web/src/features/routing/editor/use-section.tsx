import { Group, Radio, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { strategyOf } from '../../../../../src/workbench/bindings/uses/uses';
import { type Use, USES } from '../../../../../src/workbench/rules/chain';
import type { Resource } from '../../../resources/resources';
import { Section } from '../../../ui/section';
import type { Draft, DraftForm } from '../uses/console-use';
import { useWordsOfUse } from '../uses/uses';
import { newDraft } from './draft';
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
  const wordsOf: ReturnType<typeof useWordsOfUse> = useWordsOfUse();
  const { name, decision, use: current, connector, channels, directMessages } = form.values;
  // Each use has fields and rules of its own, so only the name, the decision and a place that still fits carry over.
  const switchTo = (use: Use): void => {
    const cleared: Partial<Draft> = Object.fromEntries(Object.keys(form.values).map((key) => [key, undefined]));
    const asked: Resource<'decisions'> | undefined = decisions.find(({ metadata }) => metadata.name === decision);
    const fits: boolean = strategyOf({ use }).carries === strategyOf(form.values).carries;
    form.setValues({ ...cleared, ...newDraft(name, use, asked, fits ? { connector, channels, directMessages } : {}) });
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
                    <Text fw={500}>{wordsOf({ use }).name}</Text>
                    <Text size="xs" c="dimmed">
                      {wordsOf({ use }).hint}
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
