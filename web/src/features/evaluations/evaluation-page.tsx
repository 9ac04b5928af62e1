import { Anchor, Button, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { AnswerPath } from '../../records/answer-path';
import { Deliveries } from '../../records/deliveries';
import { Chosen, EffectView } from '../../records/effect';
import { LinkTo } from '../../resources/links';
import { useSession } from '../../session/session';
import { Columns } from '../../ui/columns';
import { openDialog } from '../../ui/dialogs';
import { Empty } from '../../ui/empty';
import { Facts } from '../../ui/figures';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Section } from '../../ui/section';
import { LabelSection } from './label-section';
import { ReleaseForm } from './release-form';
import { SentState } from './sent-state';
import { useWords, type Words } from './words';

type Evaluation = Schemas['EvaluationDto'];

export function EvaluationPage(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const id: string = useParams().id!;
  const query: UseQueryResult<Evaluation> = useApi(['evaluation', namespace, id], () =>
    api.GET('/api/v1/namespaces/{namespace}/evaluations/{id}', { params: { path: { namespace, id: Number(id) } } }),
  );
  const { data } = query;
  return (
    <Page
      title={t.numbered(id)}
      back={{ to: '/evaluations', label: t.title }}
      actions={
        can('update') &&
        data &&
        wasWithheld(data) && (
          <Button leftSection={<Send />} onClick={() => openDialog(t.releaseTitle, <ReleaseForm evaluation={data} />)}>
            {t.release}
          </Button>
        )
      }
    >
      <Loaded query={query}>{(evaluation) => <Record key={id} evaluation={evaluation} />}</Loaded>
    </Page>
  );
}

function wasWithheld({ eventId, binding, outcome, deliveredTo = [] }: Evaluation): boolean {
  return eventId !== null && binding !== null && ['skipped', 'blocked'].includes(outcome) && deliveredTo.length === 0;
}

function Record({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { steps, eventId, input } = evaluation;
  return (
    <Columns
      aside={
        <>
          <Outcome evaluation={evaluation} />
          {can('update') && Boolean(input) && <LabelSection evaluation={evaluation} />}
        </>
      }
    >
      <SentState evaluation={evaluation} />
      <Section title={t.path}>
        {steps.length > 0 ? <AnswerPath evaluation={evaluation} /> : <Text c="dimmed">{t.unjudged}</Text>}
      </Section>
      {eventId !== null && (
        <Section title={t.deliveries} flush>
          <Deliveries filter={{ event: eventId }} empty={<Empty icon={Send} title={t.notDelivered} />} />
        </Section>
      )}
    </Columns>
  );
}

function Outcome({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const t: Words = useWords();
  const { time, number, dollars } = useFormats();
  const { source, binding, eventId, askedBy, daemon, deliveredTo, createdAt, latencyMs, cost, mode } = evaluation;
  return (
    <Section title={t.outcome}>
      <Stack gap="sm">
        <EffectView effect={evaluation} />
        {mode === 'observe' && deliveredTo && (
          <>
            <Text>{t.observed}</Text>
            <Chosen agents={deliveredTo} />
          </>
        )}
        <Facts
          facts={[
            [t.source, t.sources[source]],
            [t.binding, binding && <LinkTo kind="binding" name={binding} />],
            [t.askedBy, askedBy],
            [t.daemon, daemon],
            [t.time, time(createdAt)],
            [t.latency, `${number(latencyMs)} ms`],
            [t.cost, cost === null ? t.unknown : dollars(cost)],
            [
              t.event,
              eventId !== null && (
                <Anchor component={Link} to={`/evaluations?event=${eventId}`}>
                  {t.allOfEvent}
                </Anchor>
              ),
            ],
          ]}
        />
      </Stack>
    </Section>
  );
}
