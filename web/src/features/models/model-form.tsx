import { Box, Fieldset, NumberInput, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { type NavigateFunction, useNavigate } from 'react-router';
import { objectOrEmpty } from '../../../../src/platform/json/json-text';
import { notify } from '../../ui/action';
import { Form, showAtInputs } from '../../ui/form';
import { JsonArea, JsonSwitch } from '../../ui/json-area';
import { LeaveGuard } from '../../ui/leave-guard';
import { Section } from '../../ui/section';
import { AccessFields } from './access-fields';
import { ConnectionFields } from './connection-fields';
import { BLANK_MODEL, documentOf, envText, type ModelDocument, type ModelValues, valuesOf } from './model-values';
import { PRESETS } from './presets';
import { useWords, type Words } from './words';

interface ModelFormProps {
  /** Left out for a new model. */
  readonly saved?: { readonly name: string; readonly document: ModelDocument };
  readonly isPublic?: boolean;
  readonly isReadOnly?: boolean;
  readonly submitLabel?: string;
  readonly send: (name: string, document: ModelDocument) => Promise<unknown>;
  /** The page to go to afterwards. */
  readonly list: string;
}

export function ModelForm({
  saved,
  isPublic = false,
  isReadOnly = false,
  submitLabel,
  send,
  list,
}: ModelFormProps): ReactNode {
  const t: Words = useWords();
  const navigate: NavigateFunction = useNavigate();
  const form: UseFormReturnType<ModelValues> = useForm({
    initialValues: saved
      ? valuesOf(saved.name, saved.document)
      : { ...valuesOf('', BLANK_MODEL), ...PRESETS.get('TypeSafe') },
  });
  const isJson: boolean = form.values.json !== undefined;
  // Only the embedded model can be saved without a key, and it connects to nothing.
  const isEmbedded: boolean = saved !== undefined && envText(saved.document, 'api_key') === '';

  function switchView(): void {
    try {
      const model: ModelDocument = documentOf(form.values, isPublic);
      if (!isJson) form.setFieldValue('json', JSON.stringify(model, null, 2));
      else if (objectOrEmpty(model.spec).modelType === 'decision') form.setValues(valuesOf(form.values.name, model));
      else form.setFieldError('json', t.needsJson);
    } catch (error: unknown) {
      showAtInputs(error as Error, form, document.querySelector('main'));
    }
  }

  return (
    <Box maw={720}>
      <Form
        form={form}
        submitLabel={isReadOnly ? null : submitLabel}
        conflictAt="name"
        send={(values) => send(values.name, documentOf(values, isPublic))}
        onCancel={() => void navigate(list)}
        onDone={() => {
          notify(t.saved);
          form.resetDirty();
          void navigate(list);
        }}
      >
        <Fieldset variant="unstyled" disabled={isReadOnly}>
          <Stack>
            <Section title={t.model} actions={<JsonSwitch isJson={isJson} onChange={switchView} />}>
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                <TextInput
                  label={t.name}
                  required={!saved}
                  readOnly={saved !== undefined}
                  variant={saved ? 'filled' : undefined}
                  {...form.getInputProps('name')}
                />
                {!isJson && <TextInput label={t.displayName} {...form.getInputProps('displayName')} />}
              </SimpleGrid>
              {isJson && <JsonArea mt="sm" label={t.modelJson} {...form.getInputProps('json')} />}
            </Section>
            {!isJson && !isEmbedded && (
              <Section title={t.connection}>
                <ConnectionFields form={form} isPublic={isPublic} />
              </Section>
            )}
            {!isJson && isPublic && (
              <Section title={t.access}>
                <AccessFields form={form} />
              </Section>
            )}
            {!isJson && (
              <Section title={t.options}>
                <OptionFields form={form} />
              </Section>
            )}
          </Stack>
        </Fieldset>
        <LeaveGuard form={form} />
      </Form>
    </Box>
  );
}

function OptionFields({ form }: { form: UseFormReturnType<ModelValues> }): ReactNode {
  const t: Words = useWords();
  return (
    <Stack>
      <Switch
        label={t.offer}
        description={t.offerHint}
        {...form.getInputProps('isWeworkAvailable', { type: 'checkbox' })}
      />
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <NumberInput
          label={t.inputPrice}
          description={t.perMillion}
          leftSection="$"
          hideControls
          allowNegative={false}
          {...form.getInputProps('price.input')}
        />
        <NumberInput
          label={t.outputPrice}
          description={t.perMillion}
          leftSection="$"
          hideControls
          allowNegative={false}
          {...form.getInputProps('price.output')}
        />
        <NumberInput
          label={t.contextBytes}
          description={t.contextBytesHint}
          hideControls
          allowNegative={false}
          allowDecimal={false}
          {...form.getInputProps('contextBytes')}
        />
      </SimpleGrid>
    </Stack>
  );
}
