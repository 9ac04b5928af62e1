import { randomBytes } from 'node:crypto';
import type { ImportedDto } from '../../lab/datasets/dataset.dto.js';
import type { EstimatesDto, ExperimentDto, ExperimentsDto } from '../../lab/experiments/experiment.dto.js';
import type { ComparisonDto, ReportDto } from '../../lab/reports/report.dto.js';
import { ApiClient, namespacePath, Refused } from './api-client.js';
import { badFile, type FileOptions, labelMapOf } from './eval-file-options.js';
import { waitFor } from './eval-progress.js';
import { describeComparison, describeEstimate, describeImport, describeReport, percent } from './eval-report.js';
import { CommandError, EXIT, usageError } from './exit.js';
import { readBytes } from './input.js';
import { type OutputOptions, report, warn } from './output.js';
import { shareIn } from './tune-promise.js';

export interface EvalOptions extends OutputOptions, FileOptions {
  readonly decision?: string;
  readonly namespace: string;
  readonly model?: readonly string[];
  readonly decisionVersion?: string;
  readonly minAccuracy?: string;
  readonly dataset?: string;
  readonly estimate?: boolean;
  readonly fresh?: boolean;
  readonly unlabelled?: boolean;
}

interface EvalRun {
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
  const run: EvalRun = {
    api: new ApiClient(),
    base: namespacePath(options.namespace),
    dataset,
    options,
    bar,
    interrupt: interrupt.signal,
  };
  await (bytes === undefined ? measure(run) : measureFile(run, bytes));
}

/** Unless it is named, the dataset lasts only for this run. The answers outlast it, for the next run to reuse. */
async function measureFile(run: EvalRun, bytes: Buffer): Promise<void> {
  const { api, base, dataset, options } = run;
  const { decision } = options;
  const path: string = `${base}/datasets/${encodeURIComponent(dataset)}`;
  await api.get(`${base}/decisions/${encodeURIComponent(decision!)}`);
  await api.post(`${base}/datasets`, { metadata: { name: dataset }, spec: { decision } });
  let isKept: boolean = false;
  try {
    await importRows(run, path, bytes);
    isKept = options.dataset !== undefined;
    await measure(run);
  } finally {
    if (!isKept) await api.send('DELETE', path).catch(() => warn(`The dataset '${dataset}' could not be deleted`));
  }
}

async function importRows({ api, options }: EvalRun, path: string, bytes: Buffer): Promise<void> {
  const { textColumn = '', labelColumn, yesLabel = '', header = '', encoding = '' } = options;
  const labelMap: string = JSON.stringify(labelMapOf(options));
  const query: URLSearchParams = new URLSearchParams({
    textColumn,
    labelColumn,
    yesLabel,
    labelMap,
    header: String(header),
    encoding,
  });
  const imported: ImportedDto = await api
    .post<ImportedDto>(`${path}/rows?${query.toString()}`, bytes)
    .catch((error: unknown) => {
      throw error instanceof Refused && [413, 422].includes(error.status) ? badFile(error.message, error.body) : error;
    });
  const leftOut: number = options.unlabelled ? 0 : imported.unlabelled;
  if (leftOut === imported.added) throw usageError('The file has no row with a label');
  for (const remark of describeImport(imported, leftOut)) warn(remark);
}

async function measure(run: EvalRun): Promise<void> {
  const { api, base, dataset, options } = run;
  const { model: models, decisionVersion, unlabelled } = options;
  // Stored answers would pass a gate long after the model behind the name had gone bad.
  const fresh: boolean = options.fresh === true || run.bar !== undefined;
  const request: object = { dataset, models, version: decisionVersion && Number(decisionVersion), fresh, unlabelled };
  const estimates: EstimatesDto = await api.post(`${base}/experiments/estimate`, request);
  const estimate: string = estimates.items.map(describeEstimate).join('\n');
  if (options.estimate) return report(options, estimates, () => estimate);
  if (!options.json) warn(estimate);

  const { items: started } = await api.post<ExperimentsDto>(`${base}/experiments`, request);
  const paths: string[] = started.map(({ id }) => `${base}/experiments/${id}`);
  const ended: ExperimentDto[] = await waitFor(api, paths, { interrupt: run.interrupt, isQuiet: options.json });
  const unfinished: ExperimentDto | undefined = ended.find(({ state, failed }) => state !== 'completed' && !failed);
  if (unfinished !== undefined) {
    const cause: string = unfinished.message === null ? 'was cancelled' : `stopped: ${unfinished.message}`;
    throw new CommandError(
      EXIT.failed,
      `The run on ${unfinished.model} ${cause}${fresh ? '' : '. Its answers are kept for the next run'}`,
    );
  }

  const reports: ReportDto[] = await Promise.all(paths.map((path) => api.get<ReportDto>(`${path}/report`)));
  const comparisons: ComparisonDto[] = await Promise.all(
    started.slice(1).map(({ id }) => api.get<ComparisonDto>(`${paths[0]}/comparison?with=${id}`)),
  );
  conclude(run, reports, comparisons);
}

function conclude(
  { options, bar }: EvalRun,
  reports: readonly ReportDto[],
  comparisons: readonly ComparisonDto[],
): void {
  const failed: ExperimentDto[] = reports.map(({ experiment }) => experiment).filter((each) => each.failed);
  const shortfalls: string[] = bar === undefined ? [] : reports.flatMap((each) => shortfallOf(each, bar) ?? []);
  const passed: boolean | null = bar === undefined ? null : failed.length + shortfalls.length === 0;
  const first: Readonly<ReportDto> = reports[0]!;
  report(options, { ...first, passed, reports, comparisons }, () =>
    [
      ...reports.map((each) => describeReport(each, options.dataset !== undefined)),
      ...comparisons.map(describeComparison),
    ].join('\n\n'),
  );
  for (const { model, message } of failed) warn(`The run on ${model} failed. ${message}`);
  for (const shortfall of shortfalls) warn(shortfall);

  const hasNoAnswer: boolean = reports.some(({ experiment }) => experiment.progress.answered === 0);
  if (passed === null && hasNoAnswer) process.exitCode = EXIT.noAnswer;
  else if (passed === false || failed.length > 0) process.exitCode = EXIT.failed;
}

/** A row that got no answer counts against the model. */
function shortfallOf({ experiment, correct, scored }: ReportDto, bar: number): string | undefined {
  const { refused, unavailable, pending } = experiment.progress;
  const unanswered: number = refused + unavailable + pending;
  const share: number = correct / (scored + unanswered);
  if (scored > 0 && share >= bar) return undefined;
  const counting: string = unanswered === 0 ? '' : `, counting ${unanswered} unanswered as wrong`;
  const finding: string = scored === 0 ? 'no row was scored' : `its accuracy is ${percent(share)}${counting}`;
  return `${experiment.model} is below the bar of ${percent(bar)}: ${finding}`;
}
