import { Alert, Paper, Select, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { GitCompare } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, dataOf, type Schemas } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { useFormats } from '../../../language/formats';
import { AnswerSummary } from '../../../ui/answer';
import { Empty } from '../../../ui/empty';
import { type Figure, Figures } from '../../../ui/figures';
import { useFilter } from '../../../ui/filter';
import { Loaded } from '../../../ui/loaded';
import { Section } from '../../../ui/section';
import { PagedTable } from '../../../ui/table';
import { labelName } from '../datasets/label-name';
import { useWords, type Words } from '../words';
import { useOpenExperiment } from './open-experiment';

type Comparison = Schemas['ComparisonDto'];
type Experiment = Schemas['ExperimentDto'];

export function CompareTab(): ReactNode {
  const t: Words = useWords();
  const {
    experiment,
    path: { namespace },
  } = useOpenExperiment();
  const { dataset } = experiment;
  const [chosen, choose] = useFilter('with');
  const query: UseQueryResult<Schemas['ExperimentPageDto']> = useApi(['experiments', namespace, dataset], () =>
    api.GET('/api/v1/namespaces/{namespace}/experiments', {
      params: { path: { namespace }, query: { dataset, limit: 200 } },
    }),
  );
  return (
    <Loaded query={query}>
      {({ items }) => {
        const others: Experiment[] = items.filter(({ id }) => id !== experiment.id);
        const other: string | undefined = chosen ?? others[0]?.id.toString();
        if (other === undefined) {
          return (
            <Paper>
              <Empty icon={GitCompare} title={t.nothingToCompare} description={t.nothingToCompareHint} />
            </Paper>
          );
        }
        return (
          <>
            <Select
              label={t.compareWith}
              maw={420}
              data={others.map(({ id, model, version }) => ({
                value: String(id),
                label: `${t.experiment(id)} · ${t.versionOf(version)} · ${model}`,
              }))}
              value={other}
              onChange={choose}
            />
            <Compared key={other} other={Number(other)} />
          </>
        );
      }}
    </Loaded>
  );
}

function Compared({ other }: { other: number }): ReactNode {
  const t: Words = useWords();
  const { number } = useFormats();
  const { key, path, question, labels, refetchInterval } = useOpenExperiment();
  const compare = (page: { page?: number; limit: number }): Promise<{ data?: Comparison }> =>
    api.GET('/api/v1/namespaces/{namespace}/experiments/{id}/comparison', {
      params: { path, query: { with: other, ...page } },
    });
  return (
    <Loaded query={useApi([...key, 'comparison', other], () => compare({ limit: 1 }), { refetchInterval })}>
      {(comparison) =>
        comparison.answered === 0 ? (
          <Paper>
            <Empty icon={GitCompare} title={t.noRowInCommon} description={t.noRowInCommonHint} />
          </Paper>
        ) : (
          <>
            {comparison.rows > 0 ? <Totals {...comparison} /> : <Alert p="sm">{t.noLabelsToJudge}</Alert>}
            <Section
              title={t.disagreements}
              description={t.disagreeOn(number(comparison.disagreements), number(comparison.answered))}
              flush
            >
              <PagedTable<Schemas['DisagreementDto']>
                label={t.disagreements}
                queryKey={[...key, 'disagreements', other]}
                load={async (page) => {
                  const { disagreements: total, items } = await dataOf(compare(page));
                  return { data: { total, items } };
                }}
                refetchInterval={refetchInterval}
                rowKey={({ id }) => id}
                empty={<Empty title={t.noDisagreements} />}
                columns={[
                  {
                    title: t.text,
                    cell: ({ text }) => (
                      <Text lineClamp={3} miw={96}>
                        {text}
                      </Text>
                    ),
                  },
                  {
                    title: t.label,
                    cell: ({ label }) => (
                      <Text style={{ overflowWrap: 'anywhere' }}>{labelName(label, labels, t)}</Text>
                    ),
                  },
                  {
                    title: t.experiment(path.id),
                    cell: ({ first }) => <AnswerSummary question={question} answer={first} />,
                  },
                  {
                    title: t.experiment(other),
                    cell: ({ second }) => <AnswerSummary question={question} answer={second} />,
                  },
                ]}
              />
            </Section>
          </>
        )
      }
    </Loaded>
  );
}

function Totals(comparison: Comparison): ReactNode {
  const t: Words = useWords();
  const { number, percent } = useFormats();
  const { first, second, better, rows, pValue } = comparison;
  const side = ({ id }: Experiment, accuracy: number | null, alone: number): Figure => ({
    label: `${t.experiment(id)} · ${t.accuracy}`,
    value: accuracy === null ? '–' : percent(accuracy),
    note: t.onlyRight(number(alone)),
  });
  return (
    <Section
      title={better ? t.better(t.experiment(comparison[better].id)) : t.undecided}
      description={t.mcNemar(number(rows), pValue < 0.001 ? '< 0.001' : `= ${pValue.toFixed(3)}`)}
    >
      <Stack gap="sm">
        <Figures
          figures={[
            side(first, comparison.firstAccuracy, comparison.onlyFirstRight),
            side(second, comparison.secondAccuracy, comparison.onlySecondRight),
            { label: t.bothRight, value: number(comparison.bothRight) },
            { label: t.bothWrong, value: number(comparison.bothWrong) },
          ]}
        />
        {comparison.modelChanged && (
          <Alert color="yellow" p="xs">
            {t.modelChanged(comparison.answeredBy.join(', '))}
          </Alert>
        )}
      </Stack>
    </Section>
  );
}
