import { BarChart, type BarChartProps, LineChart } from '@mantine/charts';
import '@mantine/charts/styles.css';
import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { LOCALES, useLanguage } from '../../language/language';
import { Chart, type Series } from '../../ui/chart';
import { useWords, type Words } from './words';

type Outcome = Schemas['EvaluationDto']['outcome'];

const COLOURS: Readonly<Record<Outcome, string>> = {
  matched: 'green.5',
  answered: 'indigo.5',
  skipped: 'gray.5',
  bypassed: 'cyan.5',
  fallback: 'yellow.5',
  blocked: 'grape.5',
  unavailable: 'red.6',
};

interface ChartsProps {
  readonly spans: readonly Schemas['SpanTotalsDto'][];
  readonly isByHour: boolean;
  /** In hours, as the totals were asked for. */
  readonly utcOffset: number;
}

export function Charts({ spans, isByHour, utcOffset }: ChartsProps): ReactNode {
  const t: Words = useWords();
  const { number, percent, dollars, day } = useFormats();
  const hours: Intl.DateTimeFormat = new Intl.DateTimeFormat(LOCALES[useLanguage()[0]], { timeStyle: 'short' });
  const labelOf = (start: string): string =>
    isByHour ? hours.format(new Date(start)) : day(new Date(Date.parse(start) + utcOffset * 3_600_000).toISOString());
  const data: BarChartProps['data'] = spans.map(({ start, outcomes, ...span }) => ({
    ...span,
    ...Object.fromEntries(Object.entries(outcomes).map(([outcome, count]) => [outcome, count / span.evaluations])),
    label: labelOf(start),
  }));
  const outcomes: Series[] = (Object.keys(COLOURS) as Outcome[])
    .filter((outcome) => spans.some((span) => span.outcomes[outcome]))
    .map((outcome) => ({ name: outcome, label: t.outcomes[outcome], color: COLOURS[outcome] }));
  const latencies: Series[] = [
    { name: 'medianMs', label: t.median, color: 'indigo.5' },
    { name: 'p95Ms', label: t.p95, color: 'yellow.6' },
  ];
  const shared: Pick<BarChartProps, 'h' | 'data' | 'dataKey' | 'gridColor' | 'xAxisProps'> = {
    h: 180,
    data,
    dataKey: 'label',
    gridColor: 'var(--line-colour)',
    xAxisProps: { minTickGap: 24 },
  };
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl" verticalSpacing="lg">
      <Chart title={t.volume}>
        <BarChart
          {...shared}
          series={[{ name: 'evaluations', label: t.evaluations, color: 'indigo.5' }]}
          valueFormatter={number}
          yAxisProps={{ width: 'auto', allowDecimals: false }}
          barChartProps={{ title: t.volume }}
        />
      </Chart>
      <Chart title={t.outcomeShares} legend={outcomes}>
        <BarChart
          {...shared}
          type="stacked"
          series={outcomes}
          valueFormatter={percent}
          yAxisProps={{ width: 'auto', domain: [0, 1], ticks: [0, 0.5, 1], allowDataOverflow: true }}
          barChartProps={{ title: t.outcomeShares }}
        />
      </Chart>
      <Chart title={t.latency} legend={latencies}>
        <LineChart
          {...shared}
          series={latencies}
          curveType="linear"
          connectNulls={false}
          valueFormatter={(ms) => `${number(ms)}\u00A0ms`}
          xAxisProps={{ minTickGap: 24, padding: { left: 16, right: 16 } }}
          yAxisProps={{ width: 'auto', allowDecimals: false }}
          lineChartProps={{ title: t.latency }}
        />
      </Chart>
      <Chart title={t.cost}>
        <BarChart
          {...shared}
          series={[{ name: 'cost', label: t.cost, color: 'green.5' }]}
          valueFormatter={dollars}
          yAxisProps={{ width: 'auto' }}
          barChartProps={{ title: t.cost }}
        />
      </Chart>
    </SimpleGrid>
  );
}
