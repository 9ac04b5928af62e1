import { Badge, Button, Group, Paper, Text } from '@mantine/core';
import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, type Schemas } from '../../api/client';
import { Chosen } from '../../records/effect';
import { LinkTo } from '../../resources/links';
import { namesOf, useResources } from '../../resources/resources';
import { useSession } from '../../session/session';
import { AnswerSummary } from '../../ui/answer';
import { Empty } from '../../ui/empty';
import { Filter, optionsOf, useFilter } from '../../ui/filter';
import { OutcomeBadge } from '../../ui/outcome-badge';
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
    <Page title={t.title} description={t.subtitle}>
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
      cell: ({ id, title, source, binding, steps }) => (
        <>
          <LinkTo kind="evaluation" name={id}>
            {title || t.numbered(id)}
          </LinkTo>
          <Text size="xs" c="dimmed" lineClamp={1}>
            {[t.sources[source], binding ?? steps[0]?.decision].filter(Boolean).join(' · ')}
          </Text>
        </>
      ),
    },
    { title: t.outcome, cell: ({ outcome }) => <OutcomeBadge outcome={outcome} /> },
    {
      title: t.answer,
      wide: true,
      cell: ({ steps: [first] }) => first?.answer && <AnswerSummary answer={first.answer} />,
    },
    { title: t.chosen, wide: true, cell: (evaluation) => evaluation.binding !== null && <Chosen {...evaluation} /> },
    { title: t.time, wide: true, right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
  ];
}
