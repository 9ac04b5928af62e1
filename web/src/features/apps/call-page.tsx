import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { JsonText } from '../../../../src/platform/json/json-text';
import { api, type Schemas } from '../../api/client';
import { indented } from '../../api/json';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { LinkTo } from '../../resources/links';
import { useSession } from '../../session/session';
import { useAction } from '../../ui/action';
import { AnswerView } from '../../ui/answer';
import { Columns } from '../../ui/columns';
import { CodeBlock } from '../../ui/copy';
import { Facts } from '../../ui/figures';
import { Loaded } from '../../ui/loaded';
import { Page } from '../../ui/page';
import { Section } from '../../ui/section';
import { useWords, type Words } from './words';
type Call = Schemas['CallDto'];

export function CallPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const requestId: string = useParams().id!;
  // As text, since parsing would round a long id in its metadata or its state.
  const query: UseQueryResult<string> = useApi(['calls', namespace, requestId], () =>
    api.GET('/api/v1/namespaces/{namespace}/calls/{requestId}', {
      params: { path: { namespace, requestId } },
      parseAs: 'text',
    }),
  );
  return (
    <Page title={t.call} back={{ to: '/apps/calls', label: t.calls }}>
      <Loaded query={query}>{(text) => <CallRecord json={JsonText.parse(text, Infinity)} />}</Loaded>
    </Page>
  );
}

function CallRecord({ json }: { json: JsonText }): ReactNode {
  const t: Words = useWords();
  const call: Call = json.value as Call;
  const state: JsonText | undefined = json.member('state');
  const metadata: JsonText | undefined = json.member('metadata');
  const causes: Words['failures']['codes'] = {
    ...t.failures.codes,
    server_lost: t.serverLost,
    caller_gone: t.callerGone,
  };
  return (
    <Columns
      aside={
        <>
          <Details call={call} />
          {metadata && (
            <Section title={t.metadata}>
              <CodeBlock>{indented(metadata)}</CodeBlock>
            </Section>
          )}
        </>
      }
    >
      {call.error !== null && (
        <Alert color="red" p="sm" title={`${t.failed} · ${call.error}`}>
          {causes[call.error]}
        </Alert>
      )}
      {call.answers.map((each) => (
        <AnswerSection key={each.question} requestId={call.requestId} {...each} />
      ))}
      <Section title={t.text}>
        {state ? (
          <CodeBlock>{state.kind === 'string' ? (state.value as string) : indented(state)}</CodeBlock>
        ) : (
          <Text c="dimmed">
            {call.isHidden ? t.hiddenCall : call.answers.length > 0 || call.error ? t.textNotKept : t.noAnswers}
          </Text>
        )}
      </Section>
    </Columns>
  );
}

function Details({ call }: { call: Call }): ReactNode {
  const t: Words = useWords();
  const { number, dollars, time } = useFormats();
  const { inputTokens, outputTokens } = call;
  return (
    <Section title={t.details}>
      <Facts
        facts={[
          [t.time, time(call.createdAt)],
          [t.app, call.app ?? t.deletedApp],
          [t.user, call.user],
          [t.decision, call.decision && <LinkTo kind="decision" name={call.decision} />],
          [t.model, call.model],
          [t.answeredBy, call.answeredBy],
          [t.latency, call.latencyMs !== null && `${number(call.latencyMs)} ms`],
          [t.cost, call.cost !== null && dollars(call.cost)],
          [
            t.tokens,
            inputTokens !== null && t.tokensOf(number(inputTokens), outputTokens === null ? '–' : number(outputTokens)),
          ],
          [t.requestId, call.requestId],
        ]}
      />
    </Section>
  );
}

function AnswerSection({
  requestId,
  question,
  answer,
  feedback,
}: Schemas['CallAnswerDto'] & { requestId: string }): ReactNode {
  const t: Words = useWords();
  const { can } = useSession();
  const { mutate } = useAction((label: string) =>
    api.POST('/v1/feedback', { body: { request_id: requestId, question, label } }),
  );
  const labels: string[] = answer.type === 'noul' ? ['true', 'false'] : Object.keys(answer.probabilities ?? {});
  const nameOf = (label: string): string => (answer.type === 'noul' ? (label === 'true' ? t.yes : t.no) : label);
  return (
    <Section
      title={question}
      description={feedback && t.feedbackFrom(feedback.givenBy ?? t.theApp, nameOf(feedback.label))}
    >
      <Stack>
        <AnswerView answer={answer} />
        {can('update') && labels.length > 0 && (
          <Group gap="xs" role="group" aria-label={t.rightAnswer}>
            <Text size="sm" c="dimmed">
              {t.rightAnswer}
            </Text>
            {labels.map((label) => (
              <Button
                key={label}
                size="xs"
                h="auto"
                mih={30}
                maw="100%"
                variant={label === feedback?.label ? 'filled' : 'default'}
                aria-pressed={label === feedback?.label}
                styles={{ label: { whiteSpace: 'normal', overflowWrap: 'anywhere' } }}
                onClick={() => mutate(label)}
              >
                {nameOf(label)}
              </Button>
            ))}
          </Group>
        )}
      </Stack>
    </Section>
  );
}
