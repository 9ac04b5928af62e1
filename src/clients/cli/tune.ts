import type { LeftOut } from '../../lab/statistics/evidence.js';
import type { ThresholdPromise } from '../../lab/statistics/promise.js';
import { type ReportMetrics, metricsOf } from '../../lab/statistics/metrics.js';
import { certaintyOf, isCorrect, type ScoredRow, YES } from '../../lab/statistics/prediction.js';
import { type Observation, type Performance, fitOnEvidence, type FitResult } from '../../lab/statistics/threshold.js';
import { percent, summaryOf, tablesOf } from './eval-report.js';
import { usageError } from './exit.js';
import { readBytes } from './input.js';
import { type OutputOptions, report, table } from './output.js';
import { promiseIn, type PromiseOptions } from './tune-promise.js';
import { readRecording, type RecordingOptions } from './tune-recording.js';

export interface TuneOptions extends OutputOptions, PromiseOptions, RecordingOptions {}

export async function tuneFile(file: string, options: TuneOptions): Promise<void> {
  const promise: ThresholdPromise = promiseIn(options);
  if (options.yesLabel !== undefined && options.answerColumn !== undefined)
    throw usageError('Give --yes-label or --answer-column, not both');
  const { rows, unlabelled, answers, scored } = readRecording(await readBytes(file), options);
  const metrics: ReportMetrics = metricsOf(scored, answers);
  const fit: FitResult & { leftOut: LeftOut } = fitOnEvidence(scored, observationOf, 'from', promise);

  const unavailable: number = rows - unlabelled - scored.length;
  const apart: string[] = [
    ...(unavailable > 0 ? [`${unavailable} have no answer`] : []),
    ...(unlabelled > 0 ? [`${unlabelled} have no label`] : []),
  ];
  const count: string = apart.length === 0 ? `${rows}` : `${rows}, of which ${apart.join(', ')} and are left out`;
  report(options, { rows, scored: scored.length, unavailable, unlabelled, ...metrics, ...fit }, () =>
    [table([['Rows', count], ...summaryOf(metrics)]), ...tablesOf(metrics), describeFit(fit)].join('\n\n'),
  );
}

/** For a choice, the threshold says from which probability its answer can be trusted. */
function observationOf(row: ScoredRow): Observation {
  const { label, prediction } = row;
  if (prediction.type === 'noul') return { value: prediction.noul, isWanted: label === YES };
  return { value: certaintyOf(prediction)!, isWanted: isCorrect(row) };
}

function describeFit({ threshold, message, promise, fitted, heldOut }: FitResult): string {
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
