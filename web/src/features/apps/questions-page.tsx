import { Badge, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { instructionsOf } from '../../resources/answers';
import { addressOf } from '../../resources/links';
import { namesOf, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Filter, useFilter } from '../../ui/filter';
import { Named } from '../../ui/named';
import { PagedTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { AppsFrame } from './apps-frame';
import { useWords, type Words } from './words';
type Found = Schemas['FoundQuestionDto'];

export function QuestionsPage(): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const { namespace } = useSession();
  const [app] = useFilter('app');
  return (
    <AppsFrame>
      <Group gap="xs">
        <Filter name="app" label={t.app} data={namesOf(useResources('apps').data)} />
      </Group>
      <Paper>
        <PagedTable<Found>
          label={t.questions}
          queryKey={['questions', namespace, app]}
          load={(page) =>
            api.GET('/api/v1/namespaces/{namespace}/questions', {
              params: { path: { namespace }, query: { app, ...page } },
            })
          }
          refetchInterval={15_000}
          rowKey={({ id }) => id}
          empty={<Empty title={t.noQuestions} description={t.noQuestionsHint} />}
          columns={[
            {
              title: t.question,
              cell: ({ id, name, question }) => (
                <Named
                  name={question ? name : t.otherWordings}
                  to={addressOf.question(id)}
                  detail={question && instructionsOf(question)}
                />
              ),
            },
            { title: t.app, wide: true, wraps: true, cell: (found) => found.app },
            { title: t.calls, right: true, cell: ({ calls }) => number(calls) },
            {
              title: t.flags,
              cell: ({ flags }) => (
                <Group gap={4}>
                  {flags.length === 0 && <Text c="dimmed">{t.none}</Text>}
                  {flags.map(({ kind }) => (
                    <Badge key={kind} color="yellow">
                      {t.flagNames[kind]}
                    </Badge>
                  ))}
                </Group>
              ),
            },
            { title: t.lastAsked, right: true, wide: true, cell: ({ lastSeenAt }) => <Time at={lastSeenAt} /> },
          ]}
        />
      </Paper>
    </AppsFrame>
  );
}
