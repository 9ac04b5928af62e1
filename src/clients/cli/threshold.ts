import type { Interval } from '../../lab/statistics/binomial.js';
import { describeLeftOut } from '../../lab/statistics/evidence.js';
import { TARGET_RANGE } from '../../lab/statistics/promise.js';
import type { CheckedThresholdDto, ThresholdDto } from '../../lab/thresholds/threshold.dto.js';
import { ApiClient, namespacePath } from './api-client.js';
import type { TeamOptions } from './apps/apps.js';
import { percent } from './eval-report.js';
import { usageError } from './exit.js';
import { counted, report, table } from './output.js';
import { shareIn } from './tune-promise.js';

export interface ThresholdOptions extends TeamOptions {
  readonly check?: string;
  readonly precision?: string;
  readonly recall?: string;
  readonly answer?: readonly string[];
}

export async function threshold(experiment: string, options: ThresholdOptions): Promise<void> {
  if (!/^[1-9]\d{0,14}$/.test(experiment)) throw usageError(`'${experiment}' is no id of an experiment`);
  const path: string = `${namespacePath(options.namespace)}/experiments/${experiment}`;
  const { answer: answers } = options;
  const own: number | undefined = shareIn('--check', options.check, { min: 0, max: 9 });
  if (own !== undefined) {
    const checked: CheckedThresholdDto = await new ApiClient().post(`${path}/check-threshold`, {
      answers,
      threshold: own,
    });
    return report(options, checked, () => describeCheck(checked));
  }

  const precision: number | undefined = shareIn('--precision', options.precision, TARGET_RANGE);
  const recall: number | undefined = shareIn('--recall', options.recall, TARGET_RANGE);
  if ((precision === undefined) === (recall === undefined))
    throw usageError('Give one of --check, --precision and --recall');
  const fit: ThresholdDto = await new ApiClient().post(`${path}/threshold`, { answers, precision, recall });
  report(options, fit, () => fit.message);
}

function describeCheck(checked: CheckedThresholdDto): string {
  const { side, threshold: value, rows, matched, wanted, wronglyMatched, skipped } = checked;
  if (rows === 0) return 'No row that may back a promise has a label and an answer. Label some first.';
  const shareOf = (share: number | null, interval: Interval | null): string =>
    interval ? `${percent(share)} (95% interval ${percent(interval.low)} to ${percent(interval.high)})` : 'unknown';
  return [
    `Matching ${side} ${value}, on ${counted(rows, 'labelled row', 'labelled rows')}:`,
    table([
      [
        'Precision',
        shareOf(checked.precision, checked.precisionInterval),
        `${wronglyMatched} of ${matched} matches are wrong`,
      ],
      ['Recall', shareOf(checked.recall, checked.recallInterval), `${skipped} of ${wanted} wanted rows are missed`],
    ]),
    ...describeLeftOut(checked.leftOut),
  ].join('\n');
}
