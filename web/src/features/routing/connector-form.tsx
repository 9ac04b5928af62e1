import { Button, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { useLiveCopy } from '../../resources/live-copy';
import { type Resource, useWrites, withoutBlanks } from '../../resources/resources';
import { CodeBlock } from '../../ui/copy';
import { closeDialog, openDialog } from '../../ui/dialogs';
import { type Edit, useEdit } from '../../ui/edit';
import { Form } from '../../ui/form';
import { PLATFORM_NAMES, type PlatformName, PLATFORMS } from './platforms';
import { useWords, type Words } from './words';

type Connector = Resource<'connectors'>;
type Spec = Schemas['ConnectorSpecDto'];
type Values = Required<Spec> & { name: string };

interface ConnectorFormProps {
  readonly before?: Connector;
  /** Those to choose from. By default, all. */
  readonly platforms?: readonly PlatformName[];
  readonly onSaved?: (name: string) => void;
}

export function ConnectorForm({ before, platforms = PLATFORM_NAMES, onSaved }: ConnectorFormProps): ReactNode {
  const t: Words = useWords();
  const { save } = useWrites('connectors');
  const blank: Values = {
    name: '',
    platform: platforms[0]!,
    secret: '',
    botUserId: '',
    baseUrl: '',
    token: '',
    replyUrl: '',
  };
  const saved: Connector | undefined = useLiveCopy('connectors', before);
  const form: Edit<Values, Connector | undefined> = useEdit(saved, (copy) => ({
    ...blank,
    ...copy?.spec,
    name: copy?.metadata.name ?? '',
  }));
  const { fields, givesSecret } = PLATFORMS[form.values.platform];
  const specOf = (values: Values): Spec => ({
    ...withoutBlanks<Partial<Spec>>(Object.fromEntries(fields.map((field) => [field, values[field].trim()]))),
    platform: values.platform,
    secret: values.secret.trim(),
  });
  return (
    <Form
      form={form}
      send={(values) => save(values.name, specOf(values), form.base)}
      onDone={({ metadata, status }) => {
        if (before) closeDialog();
        else openDialog(t.addressOf(metadata.name), <Address url={status.webhookUrl!} />, 'lg');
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
            data={platforms.map((value) => ({ value, label: PLATFORMS[value].name ?? t.generic }))}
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

function Address({ url }: { url: string }): ReactNode {
  const t: Words = useWords();
  return (
    <Stack>
      <Text>{t.addressHint}</Text>
      <CodeBlock>{url}</CodeBlock>
      <Button ml="auto" onClick={closeDialog}>
        {t.done}
      </Button>
    </Stack>
  );
}

/** In the form that Standard Webhooks asks for. Other platforms take any text. */
function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}
