import '@mantine/charts/styles.css';
import { BarChart } from '@mantine/charts';
import type { ReactNode } from 'react';
import { useFormats } from '../../language/formats';
import { type Measure, type ModelUsage, totalOf } from './usage-totals';
import { useWords, type Words } from './words';

const COLOURS: readonly string[] = ['indigo.5', 'green.5', 'yellow.5', 'cyan.5', 'gray.5'];

interface UsageChartProps {
  readonly days: readonly string[];
  readonly models: readonly ModelUsage[];
  readonly measure: Measure;
  readonly format: (value: number) => string;
}

/** A bar for each day, stacked by model. The last colour stands for all the models that are left. */
export function UsageChart({ days, models, measure, format }: UsageChartProps): ReactNode {
  const t: Words = useWords();
  const { day: formatDay } = useFormats();
  const last: number = COLOURS.length - 1;
  const others: ModelUsage = {
    model: 'others',
    name: t.otherModels,
    rows: models.slice(last).flatMap(({ rows }) => rows),
  };
  const stacked: readonly ModelUsage[] = models.length > COLOURS.length ? [...models.slice(0, last), others] : models;
  const data: Record<string, string | number>[] = days.map((day) => ({
    day: formatDay(day),
    ...Object.fromEntries(
      stacked.map(({ model, rows }) => [
        model,
        totalOf(
          rows.filter((row) => row.day === day),
          measure,
        ),
      ]),
    ),
  }));
  return (
    <BarChart
      h={260}
      type="stacked"
      data={data}
      dataKey="day"
      series={stacked.map(({ model, name }, index) => ({ name: model, label: name, color: COLOURS[index] }))}
      valueFormatter={format}
      withLegend
      gridColor="var(--line-colour)"
      xAxisProps={{ minTickGap: 24 }}
      yAxisProps={{ width: 'auto', allowDecimals: measure === 'charged' }}
      barChartProps={{ title: t.measures[measure] }}
    />
  );
}
