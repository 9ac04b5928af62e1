import { Badge, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api, type Schemas } from '../../../api/client';
import { AnswerSummary } from '../../../ui/answer';
import { Filter, optionsOf, useFilter } from '../../../ui/filter';
import { PagedTable } from '../../../ui/table';
import { labelName } from '../datasets/label-name';
import { useWords, type Words } from '../words';
import { useCause } from './cause';
import { useOpenExperiment } from './open-experiment';

type Result = Schemas['RowResultDto'];

export function ResultsTab(): ReactNode {
  const t: Words = useWords();
  const causeOf: ReturnType<typeof useCause> = useCause();
  const { experiment, key, path, question, labels, refetchInterval } = useOpenExperiment();
  const [status] = useFilter<Result['status']>('status');
  return (
    <>
      <Group>
        <Filter name="status" label={t.status} data={optionsOf(t.rowStates)} />
      </Group>
      <Paper>
        <PagedTable<Result>
          label={t.rows}
          queryKey={[...key, 'rows', status]}
          load={(page) =>
            api.GET('/api/v1/namespaces/{namespace}/experiments/{id}/rows', {
              params: { path, query: { status, ...page } },
            })
          }
          refetchInterval={refetchInterval}
          rowKey={({ id }) => id}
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
              wraps: true,
              cell: ({ label }) => labelName(label, labels, t),
            },
            {
              title: t.answer,
              cell: (row) =>
                row.answer ? (
                  <AnswerSummary question={question} answer={row.answer} />
                ) : (
                  <>
                    <Badge color={row.status === 'unavailable' ? 'red' : 'gray'}>{t.rowStates[row.status]}</Badge>
                    <Text size="xs" title={row.message}>
                      {experiment.imported && row.message ? t.notInFile : (causeOf(row.reason) ?? row.message)}
                    </Text>
                  </>
                ),
            },
          ]}
        />
      </Paper>
    </>
  );
}
