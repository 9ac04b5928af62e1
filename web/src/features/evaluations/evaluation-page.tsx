import { Button, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { AnswerPath } from '../../records/answer-path';
import { Deliveries } from '../../records/deliveries';
import { EffectView } from '../../records/effect';
import { LabelSection } from '../../records/label-section';
import { ReleaseButton } from '../../records/release-button';
import { useStory } from '../../records/story';
import { addressOf, LinkTo } from '../../resources/links';
import { useSession } from '../../session/session';
import { Columns } from '../../ui/columns';
import { Empty } from '../../ui/empty';
import { Facts } from '../../ui/figures';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Section } from '../../ui/section';
import { SentState } from './sent-state';
import { useWords, type Words } from './words';

type Evaluation = Schemas['EvaluationDto'];

export function EvaluationPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const id: string = useParams().id!;
  const query: UseQueryResult<Evaluation> = useApi(['evaluation', namespace, id], () =>
    api.GET('/api/v1/namespaces/{namespace}/evaluations/{id}', { params: { path: { namespace, id: Number(id) } } }),
  );
  const { data } = query;
  return (
    <Page
      title={t.numbered(id)}
      back={{ to: '/evaluations', label: t.title }}
      actions={typeof data?.eventId === 'number' && <MessageActions evaluation={data} eventId={data.eventId} />}
    >
      <Loaded query={query}>{(evaluation) => <Record key={id} evaluation={evaluation} />}</Loaded>
    </Page>
  );
}

function MessageActions({ evaluation, eventId }: { evaluation: Evaluation; eventId: number }): ReactNode {
  const t: Words = useWords();
  const { data: story } = useStory(eventId);
  return (
    <>
      <Button component={Link} to={addressOf.story(eventId)} variant="default" size="xs">
        {t.story}
      </Button>
      {story && <ReleaseButton story={story} evaluation={evaluation} />}
    </>
  );
}

function Record({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const t: Words = useWords();
  const { id, steps, eventId, runtime } = evaluation;
  return (
    <Columns
      aside={
        <>
          <Outcome evaluation={evaluation} />
          <LabelSection evaluations={[evaluation]} />
        </>
      }
    >
      <SentState evaluation={evaluation} />
      <Section title={t.path}>
        {steps.length > 0 ? <AnswerPath evaluation={evaluation} /> : <Text c="dimmed">{t.unjudged}</Text>}
      </Section>
      {eventId !== null && runtime === undefined && (
        <Section title={t.deliveries} flush>
          <Deliveries filter={{ evaluation: id }} empty={<Empty icon={Send} title={t.notDelivered} />} />
        </Section>
      )}
    </Columns>
  );
}

function Outcome({ evaluation }: { evaluation: Evaluation }): ReactNode {
  const t: Words = useWords();
  const { time, number, dollars } = useFormats();
  const { source, binding, askedBy, daemon, createdAt, latencyMs, cost } = evaluation;
  return (
    <Section title={t.outcome}>
      <Stack gap="sm">
        <EffectView effect={evaluation} />
        <Facts
          facts={[
            [t.source, t.sources[source]],
            [t.binding, binding && <LinkTo kind="binding" name={binding} />],
            [t.askedBy, askedBy],
            [t.daemon, daemon],
            [t.time, time(createdAt)],
            [t.latency, `${number(latencyMs)} ms`],
            [t.cost, cost === null ? t.unknown : dollars(cost)],
          ]}
        />
      </Stack>
    </Section>
  );
}
