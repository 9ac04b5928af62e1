import { type ComboboxItem, MultiSelect, Select, SimpleGrid, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLiveCopy } from '../../resources/live-copy';
import { namesOf, type Resource, useResources, useWrites } from '../../resources/resources';
import { closeDialog } from '../../ui/dialogs';
import { type Edit, useEdit } from '../../ui/edit';
import { optionsOf } from '../../ui/filter';
import { Form } from '../../ui/form';
import { MoneyInput } from '../../ui/money-input';
import { showToken } from './app-token';
import { type AppValues, specOfApp, useAppModelOptions, valuesOfApp } from './app-values';
import { useWords, type Words } from './words';
export function AppForm({ before }: { before?: Resource<'apps'> }): ReactNode {
  const t: Words = useWords();
  const { save } = useWrites('apps');
  const form: Edit<AppValues, Resource<'apps'> | undefined> = useEdit(useLiveCopy('apps', before), valuesOfApp);
  const models: ComboboxItem[] = useAppModelOptions(form.base);
  const decisions: string[] = namesOf(useResources('decisions').data);
  return (
    <Form
      form={form}
      send={(values) => save(values.name, specOfApp(values, t), form.base)}
      onDone={({ metadata, status: { secrets } }) =>
        secrets ? showToken(metadata.name, secrets.token!, t) : closeDialog()
      }
      onCancel={closeDialog}
      submitLabel={before ? t.save : t.create}
      conflictAt={before ? undefined : 'name'}
    >
      {!before && <TextInput label={t.name} data-autofocus {...form.getInputProps('name')} />}
      <TextInput label={t.description} {...form.getInputProps('description')} />
      <MultiSelect label={t.models} data={models} searchable {...form.getInputProps('models')} />
      <MultiSelect label={t.decisions} data={decisions} searchable {...form.getInputProps('decisions')} />
      <div>
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
          <MoneyInput label={t.budgetDollars} {...form.getInputProps('budget.dollars')} />
          <TextInput label={t.budgetCalls} inputMode="numeric" {...form.getInputProps('budget.calls')} />
          <Select label={t.period} data={optionsOf(t.periods)} {...form.getInputProps('budget.period')} />
        </SimpleGrid>
        <Text size="xs" c="dimmed" mt={4}>
          {t.budgetHint}
        </Text>
      </div>
      <TextInput label={t.perMinute} inputMode="numeric" {...form.getInputProps('rateLimit.perMinute')} />
      <TextInput
        label={t.keepText}
        description={t.keepTextHint}
        rightSection="%"
        inputMode="decimal"
        {...form.getInputProps('keepText')}
      />
      <TextInput
        label={t.expires}
        description={t.expiresHint}
        placeholder="2027-01-31"
        {...form.getInputProps('expiresAt')}
      />
    </Form>
  );
}
