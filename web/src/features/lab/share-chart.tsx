import type { ReactNode } from 'react';
import { CartesianGrid, ComposedChart, XAxis, YAxis } from 'recharts';

const TEXT: { fill: string; fontSize: number } = { fill: 'var(--mantine-color-dimmed)', fontSize: 12 };

export const ACCENT: string = 'var(--mantine-color-indigo-5)';

interface ShareChartProps {
  readonly data: readonly object[];
  readonly x: readonly [key: string, title: string];
  readonly y: readonly [key: string, title: string];
  /** Where the vertical axis starts. */
  readonly floor?: number;
  readonly height: number;
  readonly children: ReactNode;
}

/** Axes for one share against another. */
export function ShareChart({ data, x, y, floor = 0, height, children }: ShareChartProps): ReactNode {
  const axis = (from: number): object => ({
    type: 'number',
    domain: [from, 1],
    ticks: [0, 0.25, 0.5, 0.75, 1].map((part) => from + part * (1 - from)),
    tick: TEXT,
    tickFormatter: (share: number): string => `${Math.round(share * 100)}%`,
    tickLine: false,
    axisLine: false,
  });
  return (
    <ComposedChart
      responsive
      width="100%"
      height={height}
      data={data}
      margin={{ top: 14, right: 20 }}
      accessibilityLayer={false}
    >
      <CartesianGrid stroke="var(--line-colour)" />
      <XAxis {...axis(0)} dataKey={x[0]} height={46} label={{ ...TEXT, value: x[1], position: 'insideBottom' }} />
      <YAxis
        {...axis(floor)}
        dataKey={y[0]}
        label={{ ...TEXT, value: y[1], angle: -90, position: 'insideLeft', textAnchor: 'middle' }}
      />
      {children}
    </ComposedChart>
  );
}
