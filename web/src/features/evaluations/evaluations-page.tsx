import { Badge, Button, Group, Paper, Text } from '@mantine/core';
import { ListChecks, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { Recipients } from '../../records/effect';
import { addressOfEvaluation, AnswerCell, OutcomeCell } from '../../records/evaluation-cells';
import { namesOf, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { Named } from '../../ui/named';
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
      cell: (evaluation): ReactNode => {
        const { id, title, source, binding, steps } = evaluation;
        const detail: string = [t.sources[source], binding ?? steps[0]?.decision].filter(Boolean).join(' · ');
        return <Named name={title || t.numbered(id)} to={addressOfEvaluation(evaluation)} detail={detail} />;
      },
    },
    { title: t.outcome, cell: (evaluation) => <OutcomeCell evaluation={evaluation} /> },
    { title: t.answer, wide: true, cell: (evaluation) => <AnswerCell evaluation={evaluation} /> },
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
