import { randomBytes } from 'node:crypto';
import type { EstimatesDto, ExperimentDto, ExperimentsDto } from '../../lab/experiments/experiment.dto.js';
import type { ComparisonDto, ReportDto } from '../../lab/reports/report.dto.js';
import { ApiClient, namespacePath, Refused } from './api-client.js';
import { waitFor } from './eval-progress.js';
import { describeComparison, describeEstimate, describeReport, percent } from './eval-report.js';
import { CommandError, EXIT, usageError } from './exit.js';
import { readBytes } from './input.js';
import { type OutputOptions, report, warn } from './output.js';
import { shareIn } from './tune-promise.js';

export interface EvalOptions extends OutputOptions {
  readonly decision?: string;
  readonly namespace: string;
  readonly model?: readonly string[];
  readonly decisionVersion?: string;
  readonly minAccuracy?: string;
  readonly dataset?: string;
  readonly textColumn: string;
  readonly labelColumn: string;
  readonly encoding?: string;
  readonly estimate?: boolean;
  readonly fresh?: boolean;
}

interface Run {
  readonly api: ApiClient;
  readonly base: string;
  readonly dataset: string;
  readonly options: EvalOptions;
  readonly bar?: number;
  readonly interrupt: AbortSignal;
}

export async function evaluate(file: string | undefined, options: EvalOptions): Promise<void> {
  if (file === undefined ? options.dataset === undefined : options.decision === undefined) {
    throw usageError('Give a file with --decision, or the name of a stored dataset with --dataset');
  }
  if (!/^[1-9]\d{0,8}$/.test(options.decisionVersion ?? '1'))
    throw usageError('--decision-version must be a whole number from 1');
  const bar: number | undefined = shareIn('--min-accuracy', options.minAccuracy, { min: 0, max: 1 });
  const bytes: Buffer | undefined = file === undefined ? undefined : await readBytes(file);

  const interrupt: AbortController = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt.abort());
  const dataset: string = options.dataset ?? `eval-${randomBytes(6).toString('hex')}`;
  const run: Run = {
    api: new ApiClient(),
    base: namespacePath(options.namespace),
    dataset,
    options,
    bar,
    interrupt: interrupt.signal,
  };
  await (bytes === undefined ? measure(run) : measureFile(run, bytes));
}

/** Unless it is named, the dataset lasts only for this run. The answers outlast it, so the next run is free. */
async function measureFile(run: Run, bytes: Buffer): Promise<void> {
  const { api, base, dataset, options } = run;
  const { decision, textColumn, labelColumn, encoding = '' } = options;
  const path: string = `${base}/datasets/${encodeURIComponent(dataset)}`;
  await api.get(`${base}/decisions/${encodeURIComponent(decision!)}`);
  await api.post(`${base}/datasets`, { metadata: { name: dataset }, spec: { decision } });
  let isKept: boolean = false;
  try {
    const columns: string = new URLSearchParams({ textColumn, labelColumn, encoding }).toString();
    await api.post(`${path}/rows?${columns}`, bytes).catch((error: unknown) => {
      throw error instanceof Refused && [413, 422].includes(error.status) ? usageError(error.message) : error;
    });
    isKept = options.dataset !== undefined;
    await measure(run);
  } finally {
    if (!isKept) await api.send('DELETE', path).catch(() => warn(`The dataset '${dataset}' could not be deleted`));
  }
}

async function measure(run: Run): Promise<void> {
  const { api, base, dataset, options } = run;
  const { model: models, decisionVersion, fresh } = options;
  const request: object = { dataset, models, version: decisionVersion && Number(decisionVersion), fresh };
  const estimates: EstimatesDto = await api.post(`${base}/experiments/estimate`, request);
  const estimate: string = estimates.items.map(describeEstimate).join('\n');
  if (options.estimate) return report(options, estimates, () => estimate);
  if (!options.json) warn(estimate);

  const { items: started } = await api.post<ExperimentsDto>(`${base}/experiments`, request);
  const paths: string[] = started.map(({ id }) => `${base}/experiments/${id}`);
  const ended: ExperimentDto[] = await waitFor(api, paths, { interrupt: run.interrupt, isQuiet: options.json });
  const unfinished: ExperimentDto | undefined = ended.find(({ state }) => state !== 'completed');
  if (unfinished !== undefined) {
    const cause: string = unfinished.message === null ? 'was cancelled' : `stopped: ${unfinished.message}`;
    throw new CommandError(
      EXIT.failed,
      `The run on ${unfinished.model} ${cause}. Its answers are kept for the next run`,
    );
  }

  const reports: ReportDto[] = await Promise.all(paths.map((path) => api.get<ReportDto>(`${path}/report`)));
  const comparisons: ComparisonDto[] = await Promise.all(
    started.slice(1).map(({ id }) => api.get<ComparisonDto>(`${paths[0]}/comparison?with=${id}`)),
  );
  conclude(run, reports, comparisons);
}

function conclude({ options, bar }: Run, reports: readonly ReportDto[], comparisons: readonly ComparisonDto[]): void {
  const failing: ReportDto[] = reports.filter(
    ({ accuracy }) => bar !== undefined && (accuracy === null || accuracy < bar),
  );
  const first: Readonly<ReportDto> = reports[0]!;
  const result: object = { ...first, passed: bar === undefined ? null : failing.length === 0, reports, comparisons };
  report(options, result, () =>
    [
      ...reports.map((each) => describeReport(each, options.dataset !== undefined)),
      ...comparisons.map(describeComparison),
    ].join('\n\n'),
  );
  for (const { experiment, accuracy } of failing) {
    warn(
      `${experiment.model} is below the bar of ${percent(bar!)}: ${accuracy === null ? 'no row was scored' : `its accuracy is ${percent(accuracy)}`}`,
    );
  }
  if (failing.length > 0) process.exitCode = EXIT.failed;
  else if (reports.some(({ experiment }) => experiment.progress.answered === 0)) process.exitCode = EXIT.noAnswer;
}
