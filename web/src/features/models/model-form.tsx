import { Box, Fieldset, NumberInput, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { type NavigateFunction, useNavigate } from 'react-router';
import { objectOrEmpty } from '../../../../src/platform/json/json-text';
import { notify } from '../../ui/action';
import { isSame } from '../../ui/differences';
import { type Edit, useEdit } from '../../ui/edit';
import { Form, showAtInputs } from '../../ui/form';
import { JsonArea, JsonSwitch } from '../../ui/json-area';
import { LeaveGuard } from '../../ui/leave-guard';
import { MoneyInput } from '../../ui/money-input';
import { Section } from '../../ui/section';
import { AccessFields } from './access-fields';
import { ConnectionFields } from './connection-fields';
import { BLANK_MODEL, documentOf, type ModelDocument, type ModelValues, valuesOf, withVersion } from './model-values';
import { PRESETS } from './presets';
import { useWords, type Words } from './words';

interface ModelFormProps {
  /** Left out for a new model. */
  readonly saved?: { readonly name: string; readonly document: ModelDocument };
  readonly isPublic?: boolean;
  readonly isReadOnly?: boolean;
  readonly submitLabel?: string;
  readonly send: (name: string, document: ModelDocument) => Promise<ModelDocument>;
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
  const form: Edit<ModelValues, ModelDocument | undefined> = useEdit(saved?.document, (document) =>
    document ? valuesOf(saved!.name, document) : { ...valuesOf('', BLANK_MODEL), ...PRESETS.get('TypeSafe') },
  );
  const isJson: boolean = form.values.json !== undefined;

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
        send={(values) =>
          send(values.name, withVersion(documentOf(values, isPublic), form.base?.metadata?.resourceVersion))
        }
        onCancel={() => void navigate(list)}
        onDone={() => {
          notify(t.saved);
          // Whatever was typed during the save is still to be saved.
          if (isSame(form.getValues(), form.getInitialValues())) void navigate(list);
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
            {!isJson && (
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
        <MoneyInput label={t.inputPrice} description={t.perMillion} {...form.getInputProps('price.input')} />
        <MoneyInput label={t.outputPrice} description={t.perMillion} {...form.getInputProps('price.output')} />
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
