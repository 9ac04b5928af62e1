import { MAX_OPTIONS } from '../../gateway/decisions/request-validator.js';
import { Labels } from '../../lab/files/labels.js';
import { isMissing } from '../../lab/files/numbers.js';
import { readTable } from '../../lab/files/read-table.js';
import { type PredictionReader, predictionReader } from '../../lab/files/recorded.js';
import { FileError, folded, listed, quoted, requireColumn, type Table, type TableRow } from '../../lab/files/table.js';
import type { Guarantee } from '../../lab/statistics/guarantee.js';
import { type Metrics, metricsOf } from '../../lab/statistics/metrics.js';
import { certaintyOf, isCorrect, NO, type Prediction, type Scored, YES } from '../../lab/statistics/prediction.js';
import { type Observation, type Performance, tune, type Tuning } from '../../lab/statistics/threshold.js';
import { percent, summaryOf, tablesOf } from './eval-report.js';
import { usageError } from './exit.js';
import { readBytes } from './input.js';
import { type OutputOptions, report, table } from './output.js';
import { promiseIn, type PromiseOptions } from './tune-promise.js';

const OTHER_LABELS: string = '. For other labels, give --yes-label or --answer-column';

export interface TuneOptions extends OutputOptions, PromiseOptions {
  readonly probabilityColumn: string;
  readonly labelColumn: string;
  readonly yesLabel?: string;
  readonly answerColumn?: string;
  readonly encoding?: string;
}

interface Recording {
  readonly rows: number;
  readonly answers: readonly string[];
  /** Those that have a probability. */
  readonly scored: Scored[];
}

export async function tuneFile(file: string, options: TuneOptions): Promise<void> {
  const promise: Guarantee = promiseIn(options);
  if (options.yesLabel !== undefined && options.answerColumn !== undefined)
    throw usageError('Give --yes-label or --answer-column, not both');
  const { rows, answers, scored } = await readRecording(await readBytes(file), options).catch((error: unknown) => {
    throw error instanceof FileError ? usageError(error.message) : error;
  });
  const metrics: Metrics = metricsOf(scored, answers);
  const tuning: Tuning = tune(scored.map(observationOf), 'from', promise);

  const unavailable: number = rows - scored.length;
  const count: string[] = [
    'Rows',
    unavailable === 0 ? `${rows}` : `${rows}, of which ${unavailable} have no answer and are left out`,
  ];
  report(options, { rows, scored: scored.length, unavailable, ...metrics, ...tuning }, () =>
    [table([count, ...summaryOf(metrics)]), ...tablesOf(metrics), describeTuning(tuning)].join('\n\n'),
  );
}

async function readRecording(bytes: Buffer, options: TuneOptions): Promise<Recording> {
  const { probabilityColumn, labelColumn, answerColumn, yesLabel, encoding } = options;
  const file: Table = await readTable(bytes, { expected: [probabilityColumn, labelColumn], encoding });
  const choices: string[] | undefined =
    answerColumn === undefined ? undefined : optionsIn(file, labelColumn, answerColumn);
  const labels: Labels = choices === undefined ? Labels.yesNo(OTHER_LABELS) : Labels.options(choices);
  const read: PredictionReader = predictionReader(
    file,
    choices ? { type: 'choice', options: choices } : { type: 'noul' },
    labels,
    options,
  );

  const labelAt: number = requireColumn(file, labelColumn);
  const labelOf = ({ cells: { [labelAt]: cell = '' }, number }: TableRow): string => {
    if (yesLabel === undefined || cell.trim() === '') return labels.require(cell, number);
    return folded(cell) === folded(yesLabel) ? YES : NO;
  };
  if (yesLabel !== undefined && !file.rows.some((row) => labelOf(row) === YES))
    throw new FileError(`has no row with the label ${quoted(yesLabel)}`);

  const scored: Scored[] = file.rows.flatMap((row) => {
    const label: string = labelOf(row);
    const prediction: Prediction | undefined = read(row);
    return prediction === undefined ? [] : { id: row.number, label, prediction };
  });
  return { rows: file.rows.length, answers: labels.values, scored };
}

/** With no question to say what the options are, they are all that the file's labels and answers name. */
function optionsIn(file: Table, labelColumn: string, answerColumn: string): string[] {
  const cellsOf = (name: string): string[] => {
    const column: number = requireColumn(file, name);
    return file.rows.map(({ cells }) => (cells[column] ?? '').trim());
  };
  const named: string[] = [
    ...cellsOf(labelColumn).filter(Boolean),
    ...cellsOf(answerColumn).filter((cell) => !isMissing(cell)),
  ];
  const options: string[] = [...new Map(named.toReversed().map((name) => [folded(name), name])).values()].sort();
  if (options.length > MAX_OPTIONS)
    throw new FileError(`names more than ${MAX_OPTIONS} options: ${listed(options, 3)}`);
  return options;
}

/** For a choice, the threshold says from which probability its answer can be trusted. */
function observationOf(row: Scored): Observation {
  const { label, prediction } = row;
  if (prediction.type === 'noul') return { value: prediction.noul, isWanted: label === YES };
  return { value: certaintyOf(prediction)!, isWanted: isCorrect(row) };
}

function describeTuning({ threshold, message, promise, fitted, heldOut }: Tuning): string {
  if (fitted === null || heldOut === null) return `Threshold: none. ${message}`;
  const rowOf = (name: string, part: Performance): string[] => [
    name,
    `${part.rows}`,
    percent(part.precision),
    percent(part.recall),
    percent(part.lowerBound),
    `${part.skipped} of ${part.wanted}`,
  ];
  const heading: string[] = ['', 'Rows', 'Precision', 'Recall', `Bound on ${promise.metric}`, 'Good ones skipped'];
  return `Threshold: ${threshold}. ${message}\n${table([heading, rowOf('Fitted on', fitted), rowOf('Held out', heldOut)])}`;
}
