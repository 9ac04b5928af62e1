import { NumberInput, SimpleGrid, Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import { Section } from '../../../ui/section';
import type { DraftForm } from './draft';
import { useWords, type Words } from './words';

export function OptionsSection({ form }: { form: DraftForm }): ReactNode {
  const t: Words = useWords();
  const { use, mode, history } = form.values;
  const isChat: boolean = use === 'channel' || use === 'shared_bot';
  const flag = (key: 'paused' | 'directMessages' | 'judgeBots'): ReactNode => (
    <Switch
      label={t[key][0]}
      description={t[key][1]}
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
        {use !== 'runtime' && flag('paused')}
        {isChat && flag('directMessages')}
        {isChat && flag('judgeBots')}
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
