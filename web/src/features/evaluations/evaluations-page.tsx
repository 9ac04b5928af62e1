import { Badge, Button, Group, Paper, Text } from '@mantine/core';
import { ListChecks, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { UnavailableReason } from '../../../../src/workbench/rules/result';
import { api, type Schemas } from '../../api/client';
import { EffectBadges, Recipients } from '../../records/effect';
import { useWords as useRecordWords } from '../../records/words';
import { LinkTo } from '../../resources/links';
import { namesOf, type Resource, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { AnswerSummary } from '../../ui/answer';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { Page } from '../../ui/page';
import { type Column, CursorTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { useWords, type Words } from './words';

type Evaluation = Schemas['EvaluationDto'];

export function EvaluationsPage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const [decision] = useFilter('decision');
  const [binding] = useFilter('binding');
  const [outcome] = useFilter<Evaluation['outcome']>('outcome');
  const [source] = useFilter<Evaluation['source']>('source');
  const [event] = useFilter('event');
  const filters: object = { decision, binding, outcome, source, event };
  const isFiltered: boolean = Object.values(filters).some(Boolean);
  return (
    <Page
      title={t.title}
      description={t.subtitle}
      actions={
        <Button component={Link} to="/routing/events" variant="default" leftSection={<Search />}>
          {t.search}
        </Button>
      }
    >
      <Group gap="xs">
        <Filter name="decision" label={t.decision} data={namesOf(useResources('decisions').data)} />
        <Filter name="binding" label={t.binding} data={namesOf(useResources('bindings').data)} />
        <Filter name="outcome" label={t.outcome} data={optionsOf(t.outcomes)} />
        <Filter name="source" label={t.source} data={optionsOf(t.sources)} />
        {event && <Badge size="lg">{t.ofEvent(event)}</Badge>}
        {isFiltered && (
          <Button component={Link} to="/evaluations" variant="subtle">
            {t.clearFilters}
          </Button>
        )}
      </Group>
      <Paper>
        <CursorTable<Evaluation>
          label={t.title}
          queryKey={['evaluations', namespace, filters]}
          load={(page) =>
            api.GET('/api/v1/namespaces/{namespace}/evaluations', {
              params: { path: { namespace }, query: { ...filters, ...page } },
            })
          }
          refetchInterval={5000}
          rowKey={({ id }) => id}
          columns={columnsIn(t)}
          empty={
            isFiltered ? (
              <Empty title={t.noMatch} />
            ) : (
              <Empty icon={ListChecks} title={t.noneYet} description={t.noneYetHint} />
            )
          }
        />
      </Paper>
    </Page>
  );
}

function columnsIn(t: Words): Column<Evaluation>[] {
  return [
    {
      title: t.message,
      cell: ({ id, eventId, title, source, binding, steps }) => (
        <>
          <LinkTo kind={eventId === null ? 'evaluation' : 'story'} name={eventId ?? id}>
            {title || t.numbered(id)}
          </LinkTo>
          <Text size="xs" c="dimmed" lineClamp={1}>
            {[t.sources[source], binding ?? steps[0]?.decision].filter(Boolean).join(' · ')}
          </Text>
        </>
      ),
    },
    {
      title: t.outcome,
      cell: (evaluation) => (
        <Group gap={4}>
          <EffectBadges effect={evaluation} />
        </Group>
      ),
    },
    { title: t.answer, wide: true, cell: (evaluation) => <FirstAnswer evaluation={evaluation} /> },
    {
      title: t.wentTo,
      wide: true,
      cell: (evaluation) =>
        evaluation.source === 'binding' ? (
          <Recipients effect={evaluation} />
        ) : (
          evaluation.binding !== null && <Text c="dimmed">{t.onlyTried}</Text>
        ),
    },
    { title: t.time, wide: true, right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
  ];
}

/** The first step's answer, or why the evaluation has none. */
function FirstAnswer({ evaluation: { steps, reason: cause, createdAt } }: { evaluation: Evaluation }): ReactNode {
  const { noAnswer, reason: explained } = useRecordWords();
  const { data: decisions } = useResources('decisions');
  if (steps.length === 0) return <Text c="dimmed">{cause && explained(cause)}</Text>;
  const failed: string | undefined = steps.find(({ reached, reason }) => reached && reason)?.reason;
  if (failed !== undefined) return <Text c="dimmed">{noAnswer[failed as UnavailableReason]}</Text>;

  const { answer, decision, version } = steps[0]!;
  // A list leaves questions out. The saved one names a score's levels, if it is still the one that was asked.
  const asked: Resource<'decisions'> | undefined = decisions?.find(
    ({ metadata, status }) => metadata.name === decision && status.version === version && status.createdAt <= createdAt,
  );
  return answer && <AnswerSummary answer={answer} question={asked?.spec.question} />;
}
