import { setTimeout } from 'node:timers/promises';
import { Presets, SingleBar } from 'cli-progress';
import type { ExperimentDto } from '../../lab/experiments/experiment.dto.js';
import { sum } from '../../lab/statistics/sums.js';
import type { ApiClient } from './api-client.js';

const POLL_MS: number = 200;
/** Where stderr is a log, as in CI, a line is written this often. */
const LOG_EVERY_MS: number = 10_000;

/** Shows the experiments' progress until all have ended. An interrupt cancels them. */
export async function waitFor(
  api: ApiClient,
  paths: readonly string[],
  { interrupt, isQuiet = false }: { interrupt: AbortSignal; isQuiet?: boolean },
): Promise<ExperimentDto[]> {
  const bar: SingleBar = new SingleBar(
    {
      format: '{bar} {percentage}% · {value}/{total} rows',
      noTTYOutput: !isQuiet,
      notTTYSchedule: LOG_EVERY_MS,
      gracefulExit: false,
      linewrap: true,
    },
    Presets.shades_classic,
  );
  try {
    for (let isFirst: boolean = true; ; isFirst = false) {
      const experiments: ExperimentDto[] = await Promise.all(
        paths.map((path) =>
          interrupt.aborted ? api.post<ExperimentDto>(`${path}/cancel`) : api.get<ExperimentDto>(path),
        ),
      );
      if (isFirst)
        bar.start(
          sum(experiments, ({ progress }) => progress.rows),
          0,
        );
      bar.update(sum(experiments, ({ progress }) => progress.rows - progress.pending));
      if (experiments.every(({ state }) => state !== 'queued' && state !== 'running')) return experiments;
      await setTimeout(POLL_MS);
    }
  } finally {
    bar.stop();
  }
}
