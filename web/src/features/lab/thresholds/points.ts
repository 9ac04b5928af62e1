import type { Schemas } from '../../../api/client';

export type Point = Schemas['CurvePointDto'];

/** Where precision and recall are best balanced, by their harmonic mean. */
export function balancedPoint(points: readonly Point[]): Point {
  const f1 = ({ precision, recall }: Point): number => (recall ? (precision * recall) / (precision + recall) : 0);
  return points.reduce((best, point) => (f1(point) > f1(best) ? point : best));
}

/** The curve's points move as rows are answered or corrected. */
export function pointAt(points: readonly Point[], threshold: number): Point {
  return points[nearestIndex(points, (point) => Math.abs(point.threshold - threshold))]!;
}

/** A fitted threshold, over all the rows that back its promise. */
export function pointOfFit({ threshold, fitted, heldOut }: Schemas['ThresholdDto']): Point {
  const total = (count: 'matched' | 'skipped' | 'wanted'): number => fitted![count] + heldOut![count];
  const hits: number = total('wanted') - total('skipped');
  return {
    threshold: threshold!,
    matched: total('matched'),
    skipped: total('skipped'),
    precision: hits / total('matched'),
    recall: hits / total('wanted'),
  };
}

export function nearestIndex(points: readonly Point[], distance: (point: Point) => number): number {
  const distances: number[] = points.map(distance);
  return distances.indexOf(Math.min(...distances));
}
