import { NumberInput, SimpleGrid, Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import { Section } from '../../../ui/section';
import type { DraftForm } from '../uses/console-use';
import { hasField } from './draft';
import { useWords, type Words } from './words';

export function OptionsSection({ form }: { form: DraftForm }): ReactNode {
  const t: Words = useWords();
  const { use, mode, history } = form.values;
  const flag = (key: 'paused' | 'directMessages' | 'judgeBots', hint?: string): ReactNode =>
    hasField(form.values, key) && (
      <Switch
        label={t[key][0]}
        description={hint ?? t[key][1]}
        checked={form.values[key] ?? false}
        onChange={({ target }) => form.setValues({ [key]: target.checked || undefined })}
      />
    );
  return (
    <Section title={t.options}>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <Switch
          label={t.observe[0]}
          description={t.observe[1]}
          checked={mode === 'observe'}
          onChange={({ target }) => form.setValues({ mode: target.checked ? 'observe' : undefined })}
        />
        {flag('paused', use === 'repository' ? t.pausedRepository : undefined)}
        {flag('directMessages')}
        {flag('judgeBots')}
        <NumberInput
          label={t.history}
          placeholder="100"
          allowDecimal={false}
          allowNegative={false}
          hideControls
          {...form.getInputProps('history')}
          value={history ?? ''}
        />
      </SimpleGrid>
    </Section>
  );
}
