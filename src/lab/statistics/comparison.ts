import { chanceOfAtLeast, ratio } from './binomial.js';
import { distinct } from './evidence.js';
import { answerOf, isCorrect, type ScoredRow } from './prediction.js';

const SIGNIFICANCE: number = 0.05;

export type Pair = readonly [first: ScoredRow, second: ScoredRow];

export interface Comparison {
  readonly rows: number;
  readonly firstAccuracy: number | null;
  readonly secondAccuracy: number | null;
  readonly bothRight: number;
  readonly onlyFirstRight: number;
  readonly onlySecondRight: number;
  readonly bothWrong: number;
  readonly pValue: number;
  readonly better: 'first' | 'second' | null;
}

/** The rows that both answered, each once. */
export function pairsOf(first: readonly ScoredRow[], second: readonly ScoredRow[]): Pair[] {
  const byId: Map<number, ScoredRow> = new Map(second.map((row) => [row.id, row]));
  return distinct(first.filter(({ id }) => byId.has(id))).map((row) => [row, byId.get(row.id)!]);
}

export function differs([first, second]: Pair): boolean {
  return answerOf(first.prediction) !== answerOf(second.prediction);
}

/** McNemar's exact test: if neither is better, a row that only one gets right is as likely to be either's. */
export function compare(pairs: readonly Pair[]): Comparison {
  const count = (isFirstRight: boolean, isSecondRight: boolean): number =>
    pairs.filter(([first, second]) => isCorrect(first) === isFirstRight && isCorrect(second) === isSecondRight).length;
  const [bothRight, onlyFirstRight, onlySecondRight] = [count(true, true), count(true, false), count(false, true)];

  const lead: number = Math.max(onlyFirstRight, onlySecondRight);
  const pValue: number = Math.min(1, 2 * chanceOfAtLeast(lead, onlyFirstRight + onlySecondRight, 0.5));
  const leader: 'first' | 'second' = lead === onlyFirstRight ? 'first' : 'second';
  return {
    rows: pairs.length,
    firstAccuracy: ratio(bothRight + onlyFirstRight, pairs.length),
    secondAccuracy: ratio(bothRight + onlySecondRight, pairs.length),
    bothRight,
    onlyFirstRight,
    onlySecondRight,
    bothWrong: count(false, false),
    pValue,
    better: pValue < SIGNIFICANCE ? leader : null,
  };
}
