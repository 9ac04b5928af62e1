import { NumberInput, Select, Text } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { ApiFailure } from '../../../api/failure';
import { useDecisionModels, useModelOptions } from '../../../catalog/model-options';
import { withoutBlanks } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { closeDialog } from '../../../ui/dialogs';
import { Form } from '../../../ui/form';
import { VersionSelect } from '../version-select';
import { useWords, type Words } from '../words';

export interface ShadowProps {
  /** The binding's. */
  readonly name: string;
  readonly steps: readonly Schemas['StepDriftDto'][];
}

interface Values {
  step: string;
  model: string | null;
  version: string | null;
  events: number;
}

export function ShadowForm({ name, steps }: ShadowProps): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const form: UseFormReturnType<Values> = useForm<Values>({
    initialValues: { step: steps[0]!.step, model: null, version: null, events: 1000 },
  });
  const { decision } = steps.find(({ step }) => step === form.values.step)!;
  return (
    <Form
      form={form}
      send={({ version, ...values }) =>
        (version ?? values.model) === null
          ? Promise.reject(ApiFailure.at(['model'], t.chooseCandidate))
          : api.PUT('/api/v1/namespaces/{namespace}/bindings/{name}/shadow', {
              params: { path: { namespace, name } },
              body: withoutBlanks<Schemas['ShadowCandidateDto']>({
                ...values,
                version: version === null ? null : Number(version),
              }),
            })
      }
      onDone={closeDialog}
      onCancel={closeDialog}
      submitLabel={t.start}
      spends
    >
      {steps.length > 1 && (
        <Select
          {...form.getInputProps('step')}
          label={t.step}
          data={steps.map((each, index) => ({ value: each.step, label: `${index + 1} · ${each.decision}` }))}
          onChange={(step: string | null) => form.setValues({ step: step!, version: null })}
        />
      )}
      <Select
        label={t.model}
        placeholder={t.ownModel}
        data={useModelOptions(useDecisionModels())}
        allowDeselect
        {...form.getInputProps('model')}
      />
      <VersionSelect decision={decision} {...form.getInputProps('version')} />
      <NumberInput label={t.eventsToTake} hideControls allowDecimal={false} {...form.getInputProps('events')} />
      <Text size="xs" c="dimmed">
        {t.shadowSpends}
      </Text>
    </Form>
  );
}
