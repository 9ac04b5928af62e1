import { Button, Select, SimpleGrid, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { type Resource, useWrites, withoutBlanks } from '../../resources/resources';
import { closeDialog } from '../../ui/dialogs';
import { Form } from '../../ui/form';
import { type PlatformName, PLATFORMS } from './platforms';
import { useWords, type Words } from './words';

type Spec = Schemas['ConnectorSpecDto'];
type Values = Required<Spec> & { name: string };

interface ConnectorFormProps {
  readonly before?: Resource<'connectors'>;
  readonly platform?: PlatformName;
  readonly onSaved?: (name: string) => void;
}

export function ConnectorForm({ before, platform = 'slack', onSaved }: ConnectorFormProps): ReactNode {
  const t: Words = useWords();
  const { save } = useWrites('connectors');
  const blank: Values = { name: '', platform, secret: '', botUserId: '', baseUrl: '', token: '', replyUrl: '' };
  const form: UseFormReturnType<Values> = useForm({
    initialValues: { ...blank, ...before?.spec, name: before?.metadata.name ?? '' },
  });
  const { fields, givesSecret } = PLATFORMS[form.values.platform];
  const specOf = (values: Values): Spec => ({
    ...withoutBlanks<Partial<Spec>>(Object.fromEntries(fields.map((field) => [field, values[field].trim()]))),
    platform: values.platform,
    secret: values.secret.trim(),
  });
  return (
    <Form
      form={form}
      send={(values) => save(values.name, specOf(values), before)}
      onDone={({ metadata }) => {
        closeDialog();
        onSaved?.(metadata.name);
      }}
      onCancel={closeDialog}
      submitLabel={before ? t.save : t.create}
      conflictAt={before ? undefined : 'name'}
    >
      {!before && (
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TextInput label={t.name} data-autofocus {...form.getInputProps('name')} />
          <Select
            label={t.platform}
            data={Object.entries(PLATFORMS).map(([value, { name }]) => ({ value, label: name ?? t.generic }))}
            {...form.getInputProps('platform')}
          />
        </SimpleGrid>
      )}
      <TextInput
        label={t.secret}
        description={before ? t.keptHint : t.secretHint}
        autoComplete="off"
        spellCheck={false}
        rightSectionWidth={88}
        rightSection={
          !givesSecret && (
            <Button variant="subtle" size="compact-xs" onClick={() => form.setFieldValue('secret', newSecret())}>
              {t.generate}
            </Button>
          )
        }
        {...form.getInputProps('secret')}
      />
      {fields.map((field) => (
        <TextInput
          key={field}
          label={t.connectorFields[field][0]}
          description={t.connectorFields[field][1]}
          autoComplete="off"
          spellCheck={false}
          {...form.getInputProps(field)}
        />
      ))}
    </Form>
  );
}

/** In the form that Standard Webhooks asks for. Other platforms take any text. */
function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}
