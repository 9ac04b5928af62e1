import { Alert, Button, Group, MultiSelect, SimpleGrid, Stack, Textarea } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useSessionStorage } from '@mantine/hooks';
import { Code, Play } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import type { Schemas } from '../../api/client';
import type { CatalogModel } from '../../catalog/catalog';
import { useModelLabel, useModelOptions } from '../../catalog/model-options';
import { PriceNote } from '../../catalog/price';
import { useSession } from '../../session/session';
import { isSame } from '../../ui/differences';
import { openDialog } from '../../ui/dialogs';
import { Form, showAtInputs } from '../../ui/form';
import { useShortcuts } from '../../ui/gestures';
import { JsonArea, JsonSwitch } from '../../ui/json-area';
import { Outdated } from '../../ui/outdated';
import { Section } from '../../ui/section';
import { Answers } from './answers';
import { CodeView } from './code-view';
import { EXAMPLE } from './example';
import { QuestionList } from './question-list';
import { type PlaygroundRequest, type PlaygroundValues, requestOf } from './request';
import { useRun } from './run';
import { useWords, type Words } from './words';

const MAX_MODELS: number = 4;

export function Playground({ catalog }: { catalog: Schemas['CatalogDto'] }): ReactNode {
  const t: Words = useWords();
  const runButton: RefObject<HTMLButtonElement | null> = useRef(null);
  const { run, start, cancel } = useRun();
  const labelOf: (model: CatalogModel) => string = useModelLabel();
  const [kept, keep] = useSessionStorage<PlaygroundValues>({
    key: `verdict.playground.${useSession().user.id}`,
    defaultValue: { ...EXAMPLE, models: [] },
    getInitialValueInEffect: false,
  });
  const modelsOf = (ids: readonly string[]): CatalogModel[] =>
    ids.flatMap((id) => catalog.models.filter((model) => model.id === id));
  const stillOffered: string[] = modelsOf(kept.models).map(({ id }) => id);
  const form: UseFormReturnType<PlaygroundValues> = useForm({
    initialValues: { ...kept, models: stillOffered.length > 0 ? stillOffered : [catalog.defaultModel] },
  });
  useEffect(() => keep(form.values), [keep, form.values]);
  useShortcuts([['mod+Enter', (): void => runButton.current?.click()]]);
  const chosen: CatalogModel[] = modelsOf(form.values.models);
  const isWithdrawn: boolean = chosen.length < form.values.models.length;
  const chosenIds: string[] = chosen.map(({ id }) => id);
  const request = (): PlaygroundRequest => requestOf({ ...form.getValues(), models: chosenIds }, t);

  function showCode(): void {
    try {
      openDialog(t.codeTitle, <CodeView models={chosenIds} request={request()} />, 'xl');
    } catch (error: unknown) {
      showAtInputs(error as Error, form, runButton.current!.form);
    }
  }

  const isRunning: boolean = run?.models.some(({ execution, error }) => !execution && !error) ?? false;
  const StateArea: typeof JsonArea = form.values.isStateJson ? JsonArea : Textarea;
  return (
    <Form form={form} spends submitLabel={null} send={(values) => start(chosen, request(), inputOf(values))}>
      <SimpleGrid cols={{ base: 1, lg: 2 }} style={{ alignItems: 'start' }}>
        <Stack>
          <Section
            title={t.state}
            description={t.stateHint}
            actions={
              <JsonSwitch
                plainLabel={t.text}
                isJson={form.values.isStateJson}
                onChange={(isJson) => form.setFieldValue('isStateJson', isJson)}
              />
            }
          >
            <StateArea aria-label={t.state} autosize minRows={2} maxRows={16} {...form.getInputProps('state')} />
          </Section>
          <QuestionList form={form} />
        </Stack>
        <Stack pos="sticky" top="var(--mantine-spacing-md)">
          <Section
            title={t.answers}
            actions={
              <Group gap="xs">
                {isRunning ? (
                  <Button variant="default" onClick={cancel}>
                    {t.cancel}
                  </Button>
                ) : (
                  <Button variant="default" leftSection={<Code />} onClick={showCode}>
                    {t.code}
                  </Button>
                )}
                <Button type="submit" ref={runButton} leftSection={<Play />} loading={isRunning}>
                  {t.run}
                </Button>
              </Group>
            }
          >
            <Stack gap="xs">
              <MultiSelect
                aria-label={t.models}
                placeholder={chosen.length < MAX_MODELS ? t.modelsHint : undefined}
                searchable
                maxValues={MAX_MODELS}
                data={useModelOptions(catalog.models)}
                {...form.getInputProps('models')}
                value={chosenIds}
              />
              {isWithdrawn && (
                <Alert
                  color="yellow"
                  p="xs"
                  withCloseButton
                  closeButtonLabel={t.close}
                  onClose={() => form.setFieldValue('models', chosenIds)}
                >
                  {t.withdrawn}
                </Alert>
              )}
              {chosen.map((model) => model.price && <PriceNote key={model.id} model={model} name={labelOf(model)} />)}
              {run && !isSame(run.input, inputOf(form.values)) && <Outdated />}
              <Answers run={run} />
            </Stack>
          </Section>
        </Stack>
      </SimpleGrid>
    </Form>
  );
}

/** What answers depend on. Each names its model, so the choice of models is left out. */
function inputOf({ models: _models, ...input }: PlaygroundValues): object {
  return input;
}
