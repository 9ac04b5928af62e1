import type { ImportedDto } from '../../lab/datasets/dataset.dto.js';
import type { EstimateDto } from '../../lab/experiments/experiment.dto.js';
import type { ComparisonDto, MistakeDto, ReportDto } from '../../lab/reports/report.dto.js';
import type { ReportMetrics } from '../../lab/statistics/metrics.js';
import { answerOf, type Prediction } from '../../lab/statistics/prediction.js';
import { oneLine, table } from './output.js';

/** A wider matrix would not fit a terminal. `--json` has all of it. */
const MAX_MATRIX_ANSWERS: number = 12;
const MISTAKES_SHOWN: number = 5;
const TEXT_SHOWN: number = 70;

export function percent(share: number | null): string {
  return share === null ? '-' : `${(share * 100).toFixed(1)}%`;
}

/** What its author may not know of a file. */
export function describeImport({ repeats, conflicts }: ImportedDto, unlabelled: number): string[] {
  const conflicting: string = conflicts > 0 ? `, ${conflicts} of them with another label` : '';
  return [
    ...(unlabelled > 0 ? [`Rows with no label, which are left out: ${unlabelled}`] : []),
    ...(repeats > 0 ? [`Rows that repeat an earlier one: ${repeats}${conflicting}`] : []),
  ];
}

export function describeEstimate({ model, rows, calls, cost }: EstimateDto): string {
  return `${model}: ${calls} calls for ${rows} rows, estimated cost ${dollars(cost)}`;
}

export function describeReport(report: ReportDto, isKept: boolean): string {
  const { experiment, latencyMs, mistakes, failures } = report;
  const { rows, answered, refused, unavailable, examples, reused } = experiment.progress;
  const causes: string = failures.map(({ value, rows: count }) => `${value} ${count}`).join(', ');
  const apart: string[] = [
    refused > 0 ? `${refused} refused` : '',
    unavailable > 0 ? `${unavailable} unavailable (${causes})` : '',
    examples > 0 ? `${examples} left out as examples` : '',
    report.chosen > 0 ? `${report.chosen} chosen by their answer` : '',
  ];
  const facts: string[][] = [
    ['Rows', [`${rows}: ${answered} answered`, ...apart.filter(Boolean)].join(', ')],
    ...summaryOf(report),
    ...(latencyMs === null ? [] : [['Latency', `median ${latencyMs.median} ms, 95th percentile ${latencyMs.p95} ms`]]),
    ['Cost', `${dollars(experiment.cost)}${reused > 0 ? `, with ${reused} answers reused` : ''}`],
  ];
  const title: string = `${experiment.decision}, version ${experiment.version}, on ${experiment.model}`;
  const worst: string[] = mistakes.length === 0 ? [] : [mistakeTable(mistakes)];
  return [
    `${title}${isKept ? ` (experiment ${experiment.id})` : ''}\n${table(facts)}`,
    ...tablesOf(report),
    ...worst,
  ].join('\n\n');
}

export function describeComparison(comparison: ComparisonDto): string {
  const { first, second, answered, rows } = comparison;
  if (answered === 0)
    return `There is nothing to compare: no row was answered by both ${first.model} and ${second.model}.`;
  return [
    ...(rows > 0 ? [describeTest(comparison)] : []),
    ...(answered > rows ? [describeDisagreements(comparison)] : []),
  ].join('\n');
}

function describeDisagreements({ first, second, answered, disagreements, items }: ComparisonDto): string {
  const rows: string[][] = items
    .slice(0, MISTAKES_SHOWN)
    .map((each) => [answerOf(each.first as Prediction), answerOf(each.second as Prediction), oneLine(each.text)]);
  const finding: string = `${first.model} and ${second.model} disagree on ${disagreements} of ${answered} rows.`;
  return rows.length === 0 ? finding : `${finding}\n${table([[first.model, second.model, 'Text'], ...rows])}`;
}

function describeTest({ first, second, rows, onlyFirstRight, onlySecondRight, pValue, better }: ComparisonDto): string {
  const finding: string =
    better === null ? 'The difference could be chance' : `${{ first, second }[better].model} is better`;
  return `Of ${rows} rows, only ${first.model} got ${onlyFirstRight} right, and only ${second.model} ${onlySecondRight}. ${finding} (p = ${pValue.toPrecision(2)}).`;
}

export function summaryOf({
  accuracy,
  accuracyInterval: interval,
  brier,
  calibrationError,
  meanError,
}: ReportMetrics): string[][] {
  const figures: [string, number | null][] = [
    ['Brier score', brier],
    ['Calibration error', calibrationError],
    ['Mean error in levels', meanError],
  ];
  return [
    [
      'Accuracy',
      interval === null
        ? 'none: no row was scored'
        : `${percent(accuracy)} (95% interval ${percent(interval.low)} to ${percent(interval.high)})`,
    ],
    ...figures.flatMap(([name, value]) => (value === null ? [] : [[name, value.toFixed(3)]])),
  ];
}

export function tablesOf({ accuracy, perAnswer, confusion, reliability }: ReportMetrics): string[] {
  if (accuracy === null) return [];
  const { answers, counts } = confusion;
  const tables: string[][][] = [
    [
      ['Answer', 'Labelled', 'Precision', 'Recall'],
      ...perAnswer.map((each) => [each.answer, `${each.labelled}`, percent(each.precision), percent(each.recall)]),
    ],
    answers.length > MAX_MATRIX_ANSWERS
      ? []
      : [['Label \\ answer', ...answers], ...counts.map((row, index) => [answers[index]!, ...row.map(String)])],
    [
      ['Probability', 'Rows', 'Stated', 'Observed'],
      ...reliability.map((bin) => [
        `${bin.from.toFixed(1)} to ${bin.to.toFixed(1)}`,
        `${bin.rows}`,
        percent(bin.stated),
        percent(bin.observed),
      ]),
    ],
  ];
  return tables.filter((rows) => rows.length > 1).map(table);
}

function mistakeTable(mistakes: readonly MistakeDto[]): string {
  const rowOf = ({ fileRow, label, given, certainty, text }: MistakeDto): string[] => {
    const line: string = text.replace(/\s+/g, ' ');
    const shown: string = line.length > TEXT_SHOWN ? `${line.slice(0, TEXT_SHOWN).toWellFormed()}…` : line;
    return [`${fileRow ?? '-'}`, label, given, percent(certainty), shown];
  };
  return table([
    ['Row', 'Label', 'Answer', 'Sure', 'Most confident mistakes'],
    ...mistakes.slice(0, MISTAKES_SHOWN).map(rowOf),
  ]);
}

function dollars(cost: number | null): string {
  if (cost === null) return 'unknown';
  return `$${cost === 0 || cost >= 1 ? cost.toFixed(2) : cost.toFixed(9).replace(/(0*[1-9]\d?)\d*$/, '$1')}`;
}
