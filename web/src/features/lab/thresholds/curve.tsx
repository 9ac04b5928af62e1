import { type KeyboardEvent, type PointerEvent, type ReactNode, type RefObject, useRef } from 'react';
import { DefaultZIndexes, Line, usePlotArea, ZIndexLayer } from 'recharts';
import { useFormats } from '../../../language/formats';
import { ACCENT, ShareChart } from '../share-chart';
import { useWords, type Words } from '../words';
import { nearestIndex, type Point } from './points';

/** How many points each key moves the handle, where more means a looser threshold. */
const MOVES: Readonly<Record<string, number>> = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  End: Infinity,
  Home: -Infinity,
};

interface CurveProps {
  /** The strictest first. */
  readonly points: readonly Point[];
  readonly chosen: Point;
  readonly onChoose: (point: Point) => void;
}

export function Curve(props: CurveProps): ReactNode {
  const t: Words = useWords();
  const lowest: number = Math.min(...props.points.map(({ precision }) => precision));
  const floor: number = Math.min(Math.floor(lowest * 5) / 5, 0.8);
  return (
    <ShareChart data={props.points} x={['recall', t.recall]} y={['precision', t.precision]} floor={floor} height={330}>
      <Line
        dataKey="precision"
        stroke={ACCENT}
        strokeWidth={2}
        dot={false}
        activeDot={false}
        isAnimationActive={false}
      />
      <ZIndexLayer zIndex={DefaultZIndexes.activeDot}>
        <Handle {...props} floor={floor} />
      </ZIndexLayer>
    </ShareChart>
  );
}

function Handle({ points, chosen, onChoose, floor }: CurveProps & { floor: number }): ReactNode {
  const t: Words = useWords();
  const { percent } = useFormats();
  const handle: RefObject<SVGCircleElement | null> = useRef(null);
  const { x = 0, y = 0, width = 0, height = 0 } = usePlotArea() ?? {};
  const xOf = ({ recall }: Point): number => x + recall! * width;
  const yOf = ({ precision }: Point): number => y + ((1 - precision) / (1 - floor)) * height;
  const position: number = nearestIndex(points, ({ matched }) => Math.abs(matched - chosen.matched));

  const drag = ({ clientX, clientY, currentTarget }: PointerEvent<SVGGElement>): void => {
    const { left, top } = currentTarget.ownerSVGElement!.getBoundingClientRect();
    const distance = (point: Point): number => Math.hypot(left + xOf(point) - clientX, top + yOf(point) - clientY);
    onChoose(points[nearestIndex(points, distance)]!);
  };
  const grab = (event: PointerEvent<SVGGElement>): void => {
    event.currentTarget.setPointerCapture(event.pointerId);
    drag(event);
  };
  const press = (event: KeyboardEvent): void => {
    const move: number | undefined = MOVES[event.key];
    if (move === undefined) return;
    event.preventDefault();
    onChoose(points[Math.min(Math.max(position + move, 0), points.length - 1)]!);
  };
  return (
    <g
      style={{ cursor: 'pointer', touchAction: 'pan-y', userSelect: 'none' }}
      onPointerDown={grab}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && drag(event)}
      onPointerUp={() => handle.current!.focus()}
    >
      <rect x={x} y={y} width={width} height={height} fill="transparent" />
      <path d={`M${x} ${yOf(chosen)}H${xOf(chosen)}V${y + height}`} fill="none" stroke={ACCENT} strokeDasharray="3 4" />
      <circle cx={xOf(chosen)} cy={yOf(chosen)} r={14} fill={ACCENT} opacity={0.18} />
      <circle
        ref={handle}
        role="slider"
        tabIndex={0}
        aria-label={t.threshold}
        aria-valuemin={0}
        aria-valuemax={points.length - 1}
        aria-valuenow={position}
        aria-valuetext={`${chosen.threshold}: ${t.precision} ${percent(chosen.precision)}, ${t.recall} ${percent(chosen.recall!)}`}
        className="mantine-focus-auto"
        style={{ cursor: 'grab', borderRadius: '50%' }}
        cx={xOf(chosen)}
        cy={yOf(chosen)}
        r={7}
        fill="var(--mantine-color-body)"
        stroke={ACCENT}
        strokeWidth={4}
        onKeyDown={press}
      />
    </g>
  );
}
