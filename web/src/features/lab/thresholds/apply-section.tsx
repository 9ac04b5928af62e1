import { Group, Select, Text } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Chain, ROOT, stepsOf } from '../../../../../src/workbench/rules/chain';
import { api, type Schemas } from '../../../api/client';
import { LinkTo } from '../../../resources/links';
import { type Resource, useResources } from '../../../resources/resources';
import { Form } from '../../../ui/form';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { useOpenExperiment } from '../experiments/open-experiment';
import { useWords, type Words } from '../words';
import { requestOf } from './promise';

interface Place {
  readonly binding: string;
  readonly step: string;
}

interface Offer {
  readonly answers: string[];
  readonly threshold: number;
  /** What it was fitted to keep, unless it was read off the curve. */
  readonly promise?: Schemas['PromiseDto'];
}

export function ApplySection(choice: Offer): ReactNode {
  const t: Words = useWords();
  const { decision } = useOpenExperiment().experiment;
  return (
    <Section title={t.apply} description={choice.promise ? t.applyFitted : t.applyChosen}>
      <Loaded query={useResources('bindings')}>
        {(bindings) => {
          const places: Place[] = bindings.flatMap((binding) => placesAsking(decision, binding));
          return places.length > 0 ? <ApplyForm {...choice} places={places} /> : <Text c="dimmed">{t.noBinding}</Text>;
        }}
      </Loaded>
    </Section>
  );
}

function placesAsking(decision: string, { metadata, spec }: Resource<'bindings'>): Place[] {
  return [...stepsOf(spec as unknown as Chain)].flatMap(([step, each]) =>
    each.decision === decision ? { binding: metadata.name, step } : [],
  );
}

function ApplyForm({ answers, threshold, promise, places }: Offer & { places: readonly Place[] }): ReactNode {
  const t: Words = useWords();
  const { path } = useOpenExperiment();
  const [applied, setApplied] = useState<Place & { threshold: number }>();
  const form: UseFormReturnType<{ binding: string }> = useForm({
    initialValues: { binding: JSON.stringify(places[0]) },
  });
  const send = async ({ binding }: { binding: string }): Promise<Place & { threshold: number }> => {
    const place: Place = JSON.parse(binding) as Place;
    await (promise
      ? api.POST('/api/v1/namespaces/{namespace}/experiments/{id}/apply-threshold', {
          params: { path },
          body: { ...place, answers, threshold, ...requestOf(promise) },
        })
      : api.POST('/api/v1/namespaces/{namespace}/experiments/{id}/set-threshold', {
          params: { path },
          body: { ...place, answers, threshold },
        }));
    return { ...place, threshold };
  };
  return (
    <Form
      form={form}
      send={send}
      onDone={setApplied}
      submitLabel={t.applyThreshold(threshold)}
      actions={
        applied?.threshold === threshold && (
          <Group gap={4} role="status">
            <Check color="var(--mantine-color-green-5)" />
            <Text>{t.applied}</Text>
            <LinkTo kind="binding" name={applied.binding} />
          </Group>
        )
      }
    >
      <Select
        label={t.binding}
        data={places.map((place) => ({
          value: JSON.stringify(place),
          label: place.step === ROOT ? place.binding : `${place.binding} · ${place.step}`,
        }))}
        {...form.getInputProps('binding')}
      />
    </Form>
  );
}
