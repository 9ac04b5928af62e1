import { Button, SimpleGrid, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { Layers2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { ApiFailure } from '../../../api/failure';
import { useApi } from '../../../api/queries';
import { useFormats } from '../../../language/formats';
import { ChangeTotals, Difference } from '../../../records/changes';
import { useSession } from '../../../session/session';
import { AnswerSummary } from '../../../ui/answer';
import { confirmAction, openDialog } from '../../../ui/dialogs';
import { Empty } from '../../../ui/empty';
import { Facts } from '../../../ui/figures';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { CursorTable } from '../../../ui/table';
import { useWords, type Words } from '../words';
import { AdoptButton, CandidateChanges } from './candidate';
import { ShadowForm, type ShadowProps } from './shadow-form';

type Shadow = Schemas['ShadowDto'];
type ShadowDifference = Schemas['ShadowDifferenceDto'];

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
    { refetchInterval: 4000 },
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
            <>
              <Button variant="default" size="xs" onClick={end}>
                {t.endShadow}
              </Button>
              <AdoptButton {...query.data} />
            </>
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
  const { remaining, cost, startedBy, createdAt, message } = shadow;
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
      <CandidateChanges {...shadow} />
      <Stack gap="sm">
        <ChangeTotals {...shadow} />
        <Facts
          facts={[
            [t.remaining, remaining > 0 ? number(remaining) : t.ended],
            [t.cost, cost === null ? t.unknown : dollars(cost)],
            [t.startedBy, `${startedBy} · ${time(createdAt)}`],
            [t.lastFailure, message],
          ]}
        />
      </Stack>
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
