import type { ReactNode } from 'react';
import { CartesianGrid, ComposedChart, XAxis, YAxis } from 'recharts';

const QUARTERS: number[] = [0, 0.25, 0.5, 0.75, 1];
const TEXT: { fill: string; fontSize: number } = { fill: 'var(--mantine-color-dimmed)', fontSize: 12 };

export const ACCENT: string = 'var(--mantine-color-indigo-5)';

interface ShareChartProps {
  readonly data: readonly object[];
  readonly x: readonly [key: string, title: string];
  readonly y: readonly [key: string, title: string];
  readonly height: number;
  readonly children: ReactNode;
}

/** Axes for one share against another, each from 0 to 100%. */
export function ShareChart({ data, x, y, height, children }: ShareChartProps): ReactNode {
  const axis: object = {
    type: 'number',
    domain: [0, 1],
    ticks: QUARTERS,
    tick: TEXT,
    tickFormatter: (share: number): string => `${share * 100}%`,
    tickLine: false,
    axisLine: false,
  };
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
      <XAxis {...axis} dataKey={x[0]} height={46} label={{ ...TEXT, value: x[1], position: 'insideBottom' }} />
      <YAxis
        {...axis}
        dataKey={y[0]}
        label={{ ...TEXT, value: y[1], angle: -90, position: 'insideLeft', textAnchor: 'middle' }}
      />
      {children}
    </ComposedChart>
  );
}
