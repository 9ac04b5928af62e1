import { Badge, Button, Code, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, type NavigateFunction, useNavigate } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { addressOf } from '../../resources/links';
import { namesOf, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { AnswerSummary } from '../../ui/answer';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { Named } from '../../ui/named';
import { SearchBox } from '../../ui/search-box';
import { CursorTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { AppsFrame } from './apps-frame';
import { useWords, type Words } from './words';
type Call = Schemas['CallDto'];
type CallKind = keyof Words['kindsOfCall'];

const ANSWERS_SHOWN: number = 2;
const REQUEST_ID: RegExp = /^(decision_)?[\da-f]{32}$/;

const FILTERS: Readonly<Record<CallKind, object>> = {
  failed: { failed: true },
  feedback: { feedback: 'any' },
  mistake: { feedback: 'mistake' },
  text: { hasText: true },
};

export function CallsPage(): ReactNode {
  const t: Words = useWords();
  const { dollars, time } = useFormats();
  const { namespace } = useSession();
  const navigate: NavigateFunction = useNavigate();
  const [app] = useFilter('app');
  const [question] = useFilter('question');
  const [kind] = useFilter<CallKind>('show');
  const [metadata, setMetadata] = useFilter('metadata');
  const filters: object = { app, question, metadata, ...(kind && FILTERS[kind]) };
  const isFiltered: boolean = Object.values(filters).some(Boolean);
  const find = (text: string = ''): void =>
    REQUEST_ID.test(text) ? void navigate(addressOf.call(text)) : setMetadata(text.includes('=') ? text : null);
  return (
    <AppsFrame>
      <Group gap="xs">
        <Filter name="app" label={t.app} data={namesOf(useResources('apps').data)} />
        <Filter name="show" label={t.show} data={optionsOf(t.kindsOfCall)} />
        <SearchBox size="sm" label={t.findCall} onSearch={find} />
        {question && <Badge size="lg">{t.ofOneQuestion}</Badge>}
        {metadata && <Code>{metadata}</Code>}
        {isFiltered && (
          <Button component={Link} to="/apps/calls" variant="subtle">
            {t.clearFilters}
          </Button>
        )}
      </Group>
      <Paper>
        <CursorTable<Call>
          label={t.calls}
          queryKey={['calls', namespace, filters]}
          load={(page) =>
            api.GET('/api/v1/namespaces/{namespace}/calls', {
              params: { path: { namespace }, query: { ...filters, ...page } },
            })
          }
          refetchInterval={5000}
          rowKey={({ requestId }) => requestId}
          empty={isFiltered ? <Empty title={t.noMatch} /> : <Empty title={t.noCalls} description={t.noCallsHint} />}
          columns={[
            {
              title: t.app,
              cell: (call) => (
                <>
                  <Named name={call.app ?? t.deletedApp} to={addressOf.call(call.requestId)} detail={call.model} />
                  <Text size="xs" c="dimmed" hiddenFrom="md">
                    {time(call.createdAt)}
                  </Text>
                </>
              ),
            },
            { title: t.answers, wraps: true, cell: (call) => <Answers call={call} /> },
            {
              title: t.latency,
              right: true,
              wide: true,
              cell: ({ latencyMs }) => latencyMs !== null && `${latencyMs}\u00A0ms`,
            },
            { title: t.cost, right: true, wide: true, cell: ({ cost }) => cost !== null && dollars(cost) },
            { title: t.time, right: true, wide: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          ]}
        />
      </Paper>
    </AppsFrame>
  );
}

function Answers({ call: { error, answers, isHidden } }: { call: Call }): ReactNode {
  const t: Words = useWords();
  return (
    <>
      {error !== null && (
        <>
          <Badge color="red">{t.failed}</Badge> <Code>{error}</Code>
        </>
      )}
      {isHidden && <Text c="dimmed">{t.hiddenCall}</Text>}
      {answers.slice(0, ANSWERS_SHOWN).map(({ question, answer }) => (
        <Group key={question} gap={6} style={{ rowGap: 0 }}>
          <Text c="dimmed">{question}</Text>
          <AnswerSummary answer={answer} />
        </Group>
      ))}
      {answers.length > ANSWERS_SHOWN && (
        <Text size="xs" c="dimmed">
          {t.moreAnswers(answers.length - ANSWERS_SHOWN)}
        </Text>
      )}
      {answers.some(({ feedback }) => feedback?.isMistake) && <Badge color="yellow">{t.reportedWrong}</Badge>}
    </>
  );
}
