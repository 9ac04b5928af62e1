import { Select, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api, type Schemas } from '../api/client';
import { useApi } from '../api/queries';
import { labelQuestion } from '../resources/answers';
import { LinkTo } from '../resources/links';
import { namesOf, type Resource, useResources, useWrites } from '../resources/resources';
import { useSession } from '../session/session';
import { notify, useAction } from '../ui/action';
import { Section } from '../ui/section';
import { LabelButtons } from './label-buttons';
import { useWords, type Words } from './words';

/** Where a label can go: a dataset of a decision that was asked, which may be yet to create. */
interface Destination {
  readonly name: string;
  readonly spec: Schemas['DatasetSpecDto'];
  readonly question: Schemas['QuestionDto'];
  readonly exists: boolean;
}

/** Labels one message, for any decision that these evaluations of it asked. */
export function LabelSection({ evaluations }: { evaluations: readonly Schemas['EvaluationDto'][] }): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { data: decisions } = useResources('decisions');
  const { data: datasets } = useResources('datasets');
  const [chosen, choose] = useState<string | null>(null);
  // By decision: the latest evaluation that asked it, and kept its text.
  const asked: Map<string, number> = new Map(
    evaluations.flatMap(({ id, input, steps }) =>
      steps.filter(({ isDeleted }) => Boolean(input) && !isDeleted).map(({ decision }) => [decision, id] as const),
    ),
  );
  if (!can('update') || decisions === undefined || datasets === undefined || asked.size === 0) return null;
  const destinations: Destination[] = [...asked.keys()]
    .flatMap((name) => decisions.find(({ metadata }) => metadata.name === name) ?? [])
    .flatMap((decision) => destinationsOf(decision, datasets))
    .filter(({ exists }) => exists || can('create'));
  const destination: Destination | undefined = destinations.find(({ name }) => name === chosen) ?? destinations[0];
  return (
    <Section title={t.label} description={destination && t.labelHint}>
      <Stack gap="sm">
        {destinations.length > 1 && (
          <Select
            aria-label={t.dataset}
            data={destinations.map(({ name, spec }) => ({
              value: name,
              label: name === spec.decision ? name : `${name} · ${spec.decision}`,
            }))}
            value={destination!.name}
            onChange={choose}
          />
        )}
        {destination ? (
          <Labeller id={asked.get(destination.spec.decision)!} {...destination} />
        ) : (
          <Text c="dimmed">{t.needsDataset}</Text>
        )}
      </Stack>
    </Section>
  );
}

function destinationsOf(
  { metadata: { name: decision }, spec: { question } }: Resource<'decisions'>,
  datasets: readonly Resource<'datasets'>[],
): Destination[] {
  const own: Destination[] = datasets
    .filter(({ spec }) => spec.decision === decision)
    .map(({ metadata: { name }, spec }) => ({ name, spec, question, exists: true }));
  if (own.length > 0) return own;
  const taken: string[] = namesOf(datasets);
  let name: string = decision;
  for (let copy: number = 2; taken.includes(name); copy++) name = `${decision}-${copy}`;
  return [{ name, spec: { decision }, question, exists: false }];
}

function Labeller({ id, name, spec, question, exists }: Destination & { id: number }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { save } = useWrites('datasets');
  const { data: rows } = useApi(
    ['label', namespace, name, id],
    () =>
      api.GET('/api/v1/namespaces/{namespace}/datasets/{name}/rows', {
        params: { path: { namespace, name }, query: { evaluation: id } },
      }),
    { enabled: exists },
  );
  const { mutate, isPending } = useAction(
    async (label: string) => {
      if (!exists) await save(name, spec);
      await api.PUT('/api/v1/namespaces/{namespace}/datasets/{name}/labels/{evaluation}', {
        params: { path: { namespace, name, evaluation: id } },
        body: { label },
      });
    },
    () => notify(t.labelled),
  );
  return (
    <>
      <LabelButtons
        question={labelQuestion(spec, question)}
        chosen={rows?.items[0]?.label}
        onLabel={(label) => {
          if (exists || !isPending) mutate(label);
        }}
      />
      {exists ? (
        <LinkTo kind="dataset" name={name}>
          {t.openDataset}
        </LinkTo>
      ) : (
        <Text size="xs" c="dimmed">
          {t.startsDataset(name)}
        </Text>
      )}
    </>
  );
}
