import { Button, NumberInput, Select, SimpleGrid, Text } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import type { UseQueryResult } from '@tanstack/react-query';
import { Layers2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { ApiFailure } from '../../../api/failure';
import { useApi } from '../../../api/queries';
import { type CatalogModel, useCatalog } from '../../../catalog/catalog';
import { useDecisionModels, useModelOptions } from '../../../catalog/model-options';
import { useFormats } from '../../../language/formats';
import { ChangeTotals, Difference } from '../../../records/changes';
import { withoutBlanks } from '../../../resources/resources';
import { useSession } from '../../../session/session';
import { AnswerSummary } from '../../../ui/answer';
import { closeDialog, confirmAction, openDialog } from '../../../ui/dialogs';
import { Empty } from '../../../ui/empty';
import { Facts } from '../../../ui/figures';
import { Form } from '../../../ui/form';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { CursorTable } from '../../../ui/table';
import { VersionSelect } from '../version-select';
import { useWords, type Words } from '../words';

type Shadow = Schemas['ShadowDto'];
type ShadowDifference = Schemas['ShadowDifferenceDto'];

interface ShadowProps {
  /** The binding's. */
  readonly name: string;
  readonly steps: readonly Schemas['StepDriftDto'][];
}

export function ShadowSection({ name, steps }: ShadowProps): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const params: { path: { namespace: string; name: string } } = { path: { namespace, name } };
  const query: UseQueryResult<Shadow | null> = useApi<Shadow | null>(
    ['shadow', namespace, name],
    () =>
      api.GET('/api/v1/namespaces/{namespace}/bindings/{name}/shadow', { params }).catch((error: unknown) => {
        if (error instanceof ApiFailure && error.status === 404) return { data: null };
        throw error;
      }),
    { refetchInterval: ({ state: { data } }) => Boolean(data?.remaining) && 4000 },
  );
  const end = (): void =>
    confirmAction(t.endShadow, {
      consequence: t.endShadowConsequence,
      label: t.endShadow,
      send: () => api.DELETE('/api/v1/namespaces/{namespace}/bindings/{name}/shadow', { params }),
    });
  return (
    <>
      <Section
        title={t.shadow}
        description={t.shadowHint}
        actions={
          can('update') &&
          query.data && (
            <Button variant="default" size="xs" onClick={end}>
              {t.endShadow}
            </Button>
          )
        }
      >
        <Loaded query={query}>
          {(shadow) =>
            shadow ? (
              <Summary {...shadow} />
            ) : (
              <Empty icon={Layers2} title={t.noShadow} description={t.noShadowHint}>
                {can('update') && steps.length > 0 && (
                  <Button onClick={() => openDialog(t.startShadow, <ShadowForm name={name} steps={steps} />)}>
                    {t.startShadow}
                  </Button>
                )}
              </Empty>
            )
          }
        </Loaded>
      </Section>
      {query.data && <Differences {...query.data} />}
    </>
  );
}

function Summary(shadow: Shadow): ReactNode {
  const t: Words = useWords();
  const { number, dollars, time } = useFormats();
  const { candidate, remaining, cost, startedBy, createdAt, message } = shadow;
  const { model, version, question, rules, steps, decision } = candidate;
  const known: CatalogModel | undefined = useCatalog().data?.models.find(({ id }) => id === model);
  const changes: unknown[] = [
    typeof model === 'object' ? model.name : (known?.displayName ?? model),
    version && t.versionOf(version),
    question && t.otherQuestion,
    (rules ?? steps ?? decision) && t.otherRules,
  ];
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
      <Facts
        facts={[
          [t.candidate, changes.filter(Boolean).join(' · ')],
          [t.remaining, remaining > 0 ? number(remaining) : t.ended],
          [t.cost, cost === null ? t.unknown : dollars(cost)],
          [t.startedBy, `${startedBy} · ${time(createdAt)}`],
          [t.lastFailure, message],
        ]}
      />
      <ChangeTotals {...shadow} />
    </SimpleGrid>
  );
}

function Differences({ binding: name }: Shadow): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const answers = (difference: ShadowDifference, side: 'live' | 'candidate'): ReactNode =>
    difference.answers.map(({ step, [side]: answer }) =>
      answer ? <AnswerSummary key={step} answer={answer} /> : <Text key={step}>–</Text>,
    );
  return (
    <Section title={t.differences} flush>
      <CursorTable<ShadowDifference>
        label={t.differences}
        queryKey={['shadow-differences', namespace, name]}
        load={(query) =>
          api.GET('/api/v1/namespaces/{namespace}/bindings/{name}/shadow/differences', {
            params: { path: { namespace, name }, query },
          })
        }
        refetchInterval={4000}
        rowKey={({ evaluationId }) => evaluationId}
        empty={<Empty title={t.noDifferences} />}
        columns={[
          { title: t.message, cell: (difference) => <Difference {...difference} /> },
          { title: t.liveAnswer, wide: true, cell: (difference) => answers(difference, 'live') },
          { title: t.candidate, wide: true, cell: (difference) => answers(difference, 'candidate') },
        ]}
      />
    </Section>
  );
}

interface Values {
  step: string;
  model: string | null;
  version: string | null;
  events: number;
}

function ShadowForm({ name, steps }: ShadowProps): ReactNode {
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
        api.PUT('/api/v1/namespaces/{namespace}/bindings/{name}/shadow', {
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
    </Form>
  );
}
