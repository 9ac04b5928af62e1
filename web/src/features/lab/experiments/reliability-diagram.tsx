import type { ReactNode } from 'react';
import { type DotItemDotProps, Line, ReferenceLine } from 'recharts';
import type { Schemas } from '../../../api/client';
import { useFormats } from '../../../language/formats';
import { ACCENT, ShareChart } from '../share-chart';
import { useWords, type Words } from '../words';

type Bin = Schemas['ReliabilityBinDto'];

export function ReliabilityDiagram({ bins }: { bins: readonly Bin[] }): ReactNode {
  const t: Words = useWords();
  const { percent, number } = useFormats();
  const most: number = Math.max(...bins.map(({ rows }) => rows));
  const dot = ({ cx, cy, index }: DotItemDotProps): ReactNode => {
    const { stated, observed, rows } = bins[index]!;
    return (
      <circle
        key={index}
        role="img"
        cx={cx}
        cy={cy}
        r={3 + 7 * Math.sqrt(rows / most)}
        fill={ACCENT}
        stroke="var(--mantine-color-body)"
        strokeWidth={2}
      >
        <title>{`${t.stated} ${percent(stated)} · ${t.observed} ${percent(observed)} · ${t.rows} ${number(rows)}`}</title>
      </circle>
    );
  };
  return (
    <ShareChart data={bins} x={['stated', t.stated]} y={['observed', t.observed]} height={280}>
      <ReferenceLine
        segment={[
          { x: 0, y: 0 },
          { x: 1, y: 1 },
        ]}
        stroke="var(--mantine-color-gray-5)"
        strokeDasharray="4 4"
      />
      <Line dataKey="observed" stroke={ACCENT} strokeWidth={2} dot={dot} activeDot={false} isAnimationActive={false} />
    </ShareChart>
  );
}
