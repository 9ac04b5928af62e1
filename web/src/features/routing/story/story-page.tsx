import { Alert, Code, Group, Stack, Text } from '@mantine/core';
import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { AnswerPath } from '../../../records/answer-path';
import { EffectView } from '../../../records/effect';
import { LabelSection } from '../../../records/label-section';
import { ReleaseButton } from '../../../records/release-button';
import { type Story, useStory } from '../../../records/story';
import { LinkTo } from '../../../resources/links';
import { Columns } from '../../../ui/columns';
import { CopyButton } from '../../../ui/copy';
import { Facts } from '../../../ui/figures';
import { Loaded } from '../../../ui/loaded';
import { Page } from '../../../ui/page';
import { Section } from '../../../ui/section';
import { HoldActions } from '../held/hold-actions';
import { HoldView } from '../held/hold-view';
import { UsedBy } from '../status';
import { MessageText } from './message-text';
import { StoryDeliveries } from './story-deliveries';
import { UnboundAlert } from './unbound-alert';
import { useWords, type Words } from './words';

export function StoryPage(): ReactNode {
  const t: Words = useWords();
  const id: string = useParams().id!;
  const query: ReturnType<typeof useStory> = useStory(Number(id));
  return (
    <Page title={t.title(query.data?.id ?? id)} back={{ to: '/routing/events', label: t.events }}>
      <Loaded query={query}>{(story) => <StoryView key={story.id} story={story} />}</Loaded>
    </Page>
  );
}

function StoryView({ story }: { story: Story }): ReactNode {
  const t: Words = useWords();
  const { id, status, repository, message, coveredBy, holds, evaluations, omittedEvaluations, deliveries } = story;
  const isUnbound: boolean = coveredBy.length === 0 && evaluations.some(({ reason }) => reason === 'no_binding');
  return (
    <Columns
      aside={
        <>
          <Origin story={story} />
          <LabelSection evaluations={evaluations} />
        </>
      }
    >
      <Section title={t.message} description={repository?.title && `#${repository.number} ${repository.title}`}>
        <MessageText message={message} />
      </Section>
      {status === 'pending' && (
        <Alert p="sm" icon={<Hourglass />}>
          {t.waiting}
        </Alert>
      )}
      {isUnbound && <UnboundAlert story={story} />}
      {holds.map((hold) => (
        <Section
          key={hold.binding}
          title={t.held}
          actions={
            <HoldActions selection={{ events: [id], binding: hold.binding || undefined, waitsFor: hold.waitsFor }} />
          }
        >
          <HoldView hold={hold} />
        </Section>
      ))}
      {evaluations.map((evaluation) => (
        <EvaluationSection key={evaluation.id} story={story} evaluation={evaluation} />
      ))}
      {omittedEvaluations > 0 && <Text c="dimmed">{t.omitted(omittedEvaluations)}</Text>}
      <StoryDeliveries deliveries={deliveries} />
    </Columns>
  );
}

function Origin({
  story: { connector, conversation, repository, message, createdAt, coveredBy },
}: {
  story: Story;
}): ReactNode {
  const t: Words = useWords();
  const { time } = useFormats();
  const channelId: ReactNode = (
    <Group gap={4} wrap="nowrap" my={-3}>
      <Code style={{ overflowWrap: 'anywhere' }}>{conversation.id}</Code>
      <CopyButton value={conversation.id} />
    </Group>
  );
  return (
    <Section title={t.origin}>
      <Facts
        facts={[
          [t.sender, message.senderName ? `${message.senderName} (${message.sender})` : message.sender],
          [t.time, time(createdAt)],
          [t.connector, connector],
          [t.repository, repository && `${repository.name}#${repository.number}`],
          [t.channel, !repository && (conversation.isDirect ? t.direct : conversation.name)],
          [t.channelId, !repository && channelId],
          [t.coveredBy, <UsedBy key="bindings" uses={coveredBy.map((name) => ({ kind: 'Binding', name }))} />],
        ]}
      />
    </Section>
  );
}

function EvaluationSection({ story, evaluation }: { story: Story; evaluation: Schemas['EvaluationDto'] }): ReactNode {
  const t: Words = useWords();
  const { time, number, dollars } = useFormats();
  const { id, binding, createdAt, askedBy, steps, latencyMs, cost } = evaluation;
  const wasAsked: boolean = steps.length > 0;
  const facts: unknown[] = [time(createdAt), askedBy, wasAsked && `${number(latencyMs)} ms`, cost && dollars(cost)];
  return (
    <Section
      title={binding ?? t.noBinding}
      description={facts.filter(Boolean).join(' · ')}
      actions={<ReleaseButton story={story} evaluation={evaluation} />}
    >
      <Stack>
        <EffectView effect={evaluation} />
        {wasAsked && (
          <>
            <AnswerPath evaluation={evaluation} />
            <LinkTo kind="evaluation" name={id}>
              {t.seeSent}
            </LinkTo>
          </>
        )}
      </Stack>
    </Section>
  );
}
