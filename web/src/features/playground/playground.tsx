import { Button, Group, MultiSelect, SimpleGrid, Stack, Textarea } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useHotkeys, useSessionStorage } from '@mantine/hooks';
import { Code, Play } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useRef } from 'react';
import type { Schemas } from '../../api/client';
import type { CatalogModel } from '../../catalog/catalog';
import { useModelOptions } from '../../catalog/model-options';
import { useSession } from '../../session/session';
import { openDialog } from '../../ui/dialogs';
import { Form, showAtInputs } from '../../ui/form';
import { JsonArea, JsonSwitch } from '../../ui/json-area';
import { Section } from '../../ui/section';
import { Answers } from './answers';
import { CodeView } from './code-view';
import { EXAMPLE } from './example';
import { QuestionList } from './question-list';
import { type PlaygroundValues, requestOf } from './request';
import { useRun } from './run';
import { snippetsOf } from './snippets';
import { useWords, type Words } from './words';

const MAX_MODELS: number = 4;

export function Playground({ catalog }: { catalog: Schemas['CatalogDto'] }): ReactNode {
  const t: Words = useWords();
  const runButton: RefObject<HTMLButtonElement | null> = useRef(null);
  const [run, start] = useRun();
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
  useHotkeys([['mod+Enter', (): void => runButton.current?.click()]], []);

  function showCode(): void {
    try {
      openDialog(
        t.codeTitle,
        <CodeView snippets={snippetsOf(location.origin, form.values.models[0]!, requestOf(form.values, t))} />,
        'xl',
      );
    } catch (error: unknown) {
      showAtInputs(error as Error, form, runButton.current!.form);
    }
  }

  const isRunning: boolean = run?.models.some(({ execution, error }) => !execution && !error) ?? false;
  const StateArea: typeof JsonArea = form.values.isStateJson ? JsonArea : Textarea;
  return (
    <Form form={form} submitLabel={null} send={(values) => start(modelsOf(values.models), requestOf(values, t))}>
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
                <Button variant="default" leftSection={<Code />} onClick={showCode}>
                  {t.code}
                </Button>
                <Button type="submit" ref={runButton} leftSection={<Play />} loading={isRunning}>
                  {t.run}
                </Button>
              </Group>
            }
          >
            <MultiSelect
              mb="md"
              aria-label={t.models}
              placeholder={t.modelsHint}
              searchable
              maxValues={MAX_MODELS}
              data={useModelOptions(catalog.models)}
              {...form.getInputProps('models')}
            />
            <Answers run={run} />
          </Section>
        </Stack>
      </SimpleGrid>
    </Form>
  );
}
