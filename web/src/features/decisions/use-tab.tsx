import { Anchor, Button } from '@mantine/core';
import { Route } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api, dataOf, type Schemas } from '../../api/client';
import { addressOfEvaluation, AnswerCell, OutcomeCell } from '../../records/evaluation-cells';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { CursorTable, DataTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { useDecision } from './decision';
import { useWords, type Words } from './words';

export function UseTab(): ReactNode {
  const t: Words = useWords();
  const { namespace, can } = useSession();
  const {
    metadata: { name: decision },
    status,
  } = useDecision();
  const filter: string = new URLSearchParams({ decision }).toString();
  // History is found by name, and what is older than this decision was a deleted namesake's.
  async function loadOwn(query: { cursor?: number; limit: number }): Promise<{ data: Schemas['EvaluationPageDto'] }> {
    const { items, nextCursor } = await dataOf(
      api.GET('/api/v1/namespaces/{namespace}/evaluations', {
        params: { path: { namespace }, query: { ...query, decision } },
      }),
    );
    const own: Schemas['EvaluationDto'][] = items.filter(({ createdAt }) => createdAt >= status.createdAt);
    return { data: { items: own, nextCursor: own.length < items.length ? null : nextCursor } };
  }
  return (
    <>
      <Section
        title={t.whereUsed}
        flush
        actions={
          can('create') && (
            <Button size="xs" variant="default" component={Link} to={`/new/binding?${filter}`}>
              {t.bind}
            </Button>
          )
        }
      >
        <DataTable
          label={t.whereUsed}
          rows={status.usedBy}
          rowKey={({ kind, name }) => `${kind}/${name}`}
          empty={<Empty icon={Route} title={t.unused} description={t.unusedHint} />}
          columns={[
            { title: t.name, cell: (use) => <Named name={use.name} to={addressOf(use)} /> },
            { title: t.kind, cell: ({ kind }) => t.kinds[kind] ?? kind },
          ]}
        />
      </Section>
      <Section
        title={t.recent}
        flush
        actions={
          <Anchor component={Link} to={`/evaluations?${filter}`}>
            {t.seeAll}
          </Anchor>
        }
      >
        <CursorTable<Schemas['EvaluationDto']>
          label={t.recent}
          queryKey={['recent-evaluations', namespace, decision, status.createdAt]}
          load={loadOwn}
          rowKey={({ id }) => id}
          empty={<Empty title={t.noEvaluations} />}
          columns={[
            {
              title: t.message,
              cell: (evaluation): ReactNode => {
                const { id, title, binding, askedBy } = evaluation;
                return (
                  <Named name={title ?? `#${id}`} to={addressOfEvaluation(evaluation)} detail={binding ?? askedBy} />
                );
              },
            },
            {
              title: t.answer,
              wide: true,
              cell: (evaluation) => <AnswerCell evaluation={evaluation} decision={decision} />,
            },
            { title: t.outcome, cell: (evaluation) => <OutcomeCell evaluation={evaluation} /> },
            { title: t.time, wide: true, right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
          ]}
        />
      </Section>
    </>
  );
}

function addressOf({ kind, name }: Schemas['UseDto']): string | undefined {
  const segment: string = encodeURIComponent(name);
  const addresses: Partial<Record<string, string>> = {
    Binding: `/routing/bindings/${segment}`,
    Dataset: `/lab/datasets/${segment}`,
    Agent: '/routing/agents',
  };
  return addresses[kind];
}
