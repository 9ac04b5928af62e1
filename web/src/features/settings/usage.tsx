import { Paper, SegmentedControl, SimpleGrid, Text } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { allPages, api } from '../../api/client';
import { useApi } from '../../api/queries';
import { useFormats } from '../../language/formats';
import { useSession } from '../../session/session';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Named } from '../../ui/named';
import { Section } from '../../ui/section';
import { type Column, DataTable } from '../../ui/table';
import { Ledger } from './ledger';
import { UsageChart } from './usage-chart';
import { byModel, type DailyUsage, lastDays, type Measure, MEASURES, type ModelUsage, totalOf } from './usage-totals';
import { useWords, type Words } from './words';

const PERIODS: readonly number[] = [7, 30, 90];

export function Usage(): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const [now] = useState(Date.now);
  const [period, setPeriod] = useState(30);
  const days: string[] = lastDays(period, now);
  const usage: UseQueryResult<DailyUsage[]> = useQuery({
    queryKey: ['usage', namespace, days[0]],
    queryFn: () =>
      allPages((page) =>
        api.GET('/api/v1/namespaces/{namespace}/usage/daily', {
          params: { path: { namespace }, query: { from: days[0], page, limit: 1000 } },
        }),
      ),
  });
  return (
    <>
      <SegmentedControl
        size="xs"
        w="fit-content"
        aria-label={t.period}
        data={PERIODS.map((count) => ({ value: count, label: t.days(count) }))}
        value={period}
        onChange={setPeriod}
      />
      <Loaded query={usage}>{(rows) => <UsageReport days={days} rows={rows} />}</Loaded>
      <Ledger />
    </>
  );
}

function UsageReport({ days, rows }: { days: readonly string[]; rows: readonly DailyUsage[] }): ReactNode {
  const t: Words = useWords();
  const { namespace } = useSession();
  const { number, dollars } = useFormats();
  const [charted, chart] = useState<Measure>('executions');
  const { data: account } = useApi(['balance', namespace], () =>
    api.GET('/api/v1/namespaces/{namespace}/balance', { params: { path: { namespace } } }),
  );
  const formatOf = (measure: Measure): typeof number => (measure === 'charged' ? dollars : number);
  const models: ModelUsage[] = byModel(rows);
  const figures: Column<ModelUsage>[] = MEASURES.map((measure) => ({
    title: t.measures[measure],
    right: true,
    wide: measure === 'failures' || measure === 'tokens',
    cell: (model) => formatOf(measure)(totalOf(model.rows, measure)),
  }));
  return (
    <>
      <SimpleGrid cols={{ base: 2, md: 5 }}>
        {MEASURES.map((measure) => (
          <Figure key={measure} label={t.measures[measure]} value={formatOf(measure)(totalOf(rows, measure))} />
        ))}
        <Figure label={t.balance} value={account ? dollars(account.balance) : '—'} />
      </SimpleGrid>
      {rows.length === 0 ? (
        <Paper>
          <Empty icon={ChartColumn} title={t.noUsage} />
        </Paper>
      ) : (
        <>
          <Section
            title={t.byDay}
            description={t.byDayHint}
            actions={
              <SegmentedControl
                size="xs"
                aria-label={t.measure}
                data={MEASURES.map((measure) => ({ value: measure, label: t.measures[measure] }))}
                value={charted}
                onChange={chart}
              />
            }
          >
            <UsageChart days={days} models={models} measure={charted} format={formatOf(charted)} />
          </Section>
          <Section title={t.byModel} flush>
            <DataTable
              label={t.byModel}
              rows={models}
              rowKey={({ model }) => model}
              columns={[{ title: t.model, cell: ({ name }) => <Named name={name} /> }, ...figures]}
            />
          </Section>
        </>
      )}
    </>
  );
}

function Figure({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <Paper p="md">
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text size="xl" fw={600} style={{ overflowWrap: 'anywhere' }}>
        {value}
      </Text>
    </Paper>
  );
}
