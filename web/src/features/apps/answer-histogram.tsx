import { BarChart, type BarChartProps } from '@mantine/charts';
import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import { useFormats } from '../../language/formats';
import { answerName } from '../../resources/answers';
import { ProbabilityBars } from '../../ui/answer';
import { Chart, type Series } from '../../ui/chart';
import { Empty } from '../../ui/empty';
import { useWords, type Words } from './words';
type Found = Schemas['FoundQuestionDetailDto'];

/** From a sure no to a sure yes. */
const BAND_COLOURS: readonly string[] =
  'orange.8 orange.6 orange.4 orange.3 orange.1 indigo.1 indigo.3 indigo.4 indigo.6 indigo.8'.split(' ');
const OPTION_COLOURS: readonly string[] =
  'indigo.5 teal.5 orange.5 grape.5 cyan.5 lime.6 pink.5 yellow.5 blue.3 red.7'.split(' ');

/** Buckets that are drawn as one. */
interface Part extends Series {
  readonly countIn: (span: Schemas['AnswerSpanDto']) => number;
}

export function AnswerHistogram({ found, isByHour }: { found: Found; isByHour: boolean }): ReactNode {
  const t: Words = useWords();
  const { number, day, time } = useFormats();
  const { spans, question } = found;
  const totalOf = (count: Part['countIn']): number => spans.reduce((total, span) => total + count(span), 0);
  const calls: number = totalOf((span) => span.calls);
  if (calls === 0) return <Empty title={t.noAnswersThen} />;

  const parts: Part[] = partsOf(found, t, totalOf);
  const data: BarChartProps['data'] = spans.map((span) => ({
    label: (isByHour ? time : day)(span.start),
    ...Object.fromEntries(parts.map(({ name, countIn }) => [name, countIn(span)])),
  }));
  return (
    <Stack gap="lg">
      <Chart title={question?.type === 'noul' ? t.probabilityOfYes : t.answers} legend={parts}>
        <BarChart
          h={220}
          type="stacked"
          data={data}
          dataKey="label"
          series={parts.map(({ name, label, color }) => ({ name, label, color }))}
          gridColor="var(--line-colour)"
          valueFormatter={number}
          xAxisProps={{ minTickGap: 24 }}
          yAxisProps={{ width: 72, allowDecimals: false }}
          barChartProps={{ title: t.overTime }}
        />
      </Chart>
      {question && (
        <Chart title={t.inAll}>
          <ProbabilityBars bars={parts.map(({ label, countIn }) => [label, totalOf(countIn) / calls])} />
        </Chart>
      )}
    </Stack>
  );
}

/** Of many options, the commonest have a colour each and the rest share one. */
function partsOf({ question, buckets }: Found, t: Words, totalOf: (count: Part['countIn']) => number): Part[] {
  if (question === null) return [{ name: 'calls', label: t.calls, color: 'gray.5', countIn: ({ calls }) => calls }];
  const all: Omit<Part, 'color'>[] = buckets.map((bucket, index) => ({
    name: `bucket${index}`,
    label: question.type === 'noul' ? bucket.replace('-', '–') : answerName(bucket, question, t),
    countIn: ({ counts }) => counts[index]!,
  }));
  if (question.type === 'choice') all.sort((a, b) => totalOf(b.countIn) - totalOf(a.countIn));
  const colours: readonly string[] = question.type === 'noul' ? BAND_COLOURS : OPTION_COLOURS;
  const rest: Omit<Part, 'color'>[] = all.slice(colours.length);
  const extra: Part[] = [
    {
      name: 'rest',
      label: t.otherOptions,
      color: 'gray.5',
      countIn: (span) => rest.reduce((total, { countIn }) => total + countIn(span), 0),
    },
    { name: 'refused', label: t.refused, color: 'dark.3', countIn: ({ refused }) => refused },
  ];
  return [
    ...all.slice(0, colours.length).map((part, index) => ({ ...part, color: colours[index]! })),
    ...extra.filter(({ countIn }) => totalOf(countIn) > 0),
  ];
}
