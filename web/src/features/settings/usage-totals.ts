import type { Schemas } from '../../api/client';

export type DailyUsage = Schemas['DailyUsageDto'];
export type Measure = 'executions' | 'failures' | 'tokens' | 'charged';

export const MEASURES: readonly Measure[] = ['executions', 'failures', 'tokens', 'charged'];

export interface ModelUsage {
  readonly model: string;
  readonly name: string;
  readonly rows: readonly DailyUsage[];
}

const DAY_MS: number = 86_400_000;

/** The last `count` days in UTC, oldest first. */
export function lastDays(count: number, now: number): string[] {
  return Array.from({ length: count }, (_, index) =>
    new Date(now - (count - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
}

export function totalOf(rows: readonly DailyUsage[], measure: Measure): number {
  return rows.reduce((sum, row) => sum + (measure === 'tokens' ? row.inputTokens + row.outputTokens : row[measure]), 0);
}

/** The busiest model first. */
export function byModel(rows: readonly DailyUsage[]): ModelUsage[] {
  return [...new Map(rows.map(({ model, modelName }) => [model, modelName]))]
    .map(([model, name]) => ({ model, name, rows: rows.filter((row) => row.model === model) }))
    .toSorted((a, b) => totalOf(b.rows, 'executions') - totalOf(a.rows, 'executions'));
}
