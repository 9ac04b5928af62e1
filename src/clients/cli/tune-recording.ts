import type { QuestionShape } from '../../gateway/decisions/question.js';
import { MAX_OPTIONS } from '../../gateway/decisions/request-validator.js';
import { fingerprintOf, UNLABELLED } from '../../lab/datasets/row.js';
import { TEXT_COLUMN, tidied } from '../../lab/files/dataset-rows.js';
import { LabelReader } from '../../lab/files/label-reader.js';
import { Labels } from '../../lab/files/labels.js';
import { isFormulaError, isMissing } from '../../lab/files/numbers.js';
import { readTable } from '../../lab/files/read-table.js';
import { predictionsIn } from '../../lab/files/recorded.js';
import { sentRowReader } from '../../lab/files/sent-rows.js';
import {
  FileError,
  findColumn,
  folded,
  listed,
  requireColumn,
  type FileTable,
  type TableRow,
} from '../../lab/files/table.js';
import type { RowProvenance } from '../../lab/statistics/evidence.js';
import type { ScoredRow } from '../../lab/statistics/prediction.js';
import { ApiError } from '../../platform/errors/api-error.js';
import { badFile, type FileOptions, labelMapOf } from './eval-file-options.js';

export interface RecordingOptions extends FileOptions {
  readonly probabilityColumn: string;
  readonly answerColumn?: string;
}

interface ScoredFile {
  readonly rows: number;
  readonly unlabelled: number;
  readonly answers: readonly string[];
  /** Those that have a label and a probability. */
  readonly scored: ScoredRow[];
}

/** A file of labels with the answers that a model gave. */
export function readRecording(bytes: Buffer, options: RecordingOptions): ScoredFile {
  const { probabilityColumn, labelColumn, answerColumn, textColumn, header, encoding } = options;
  const expected: string[] = [probabilityColumn, labelColumn, answerColumn, textColumn].filter(
    (name) => name !== undefined,
  );
  try {
    return recordingIn(readTable(bytes, { expected, header, encoding }), options);
  } catch (error: unknown) {
    throw error instanceof ApiError ? badFile(error.message, error.details) : error;
  }
}

function recordingIn(file: FileTable, options: RecordingOptions): ScoredFile {
  const labelMap: Record<string, string> = labelMapOf(options);
  const labelAt: number = requireColumn(file, options.labelColumn);
  const shape: QuestionShape =
    options.answerColumn === undefined
      ? { type: 'noul' }
      : { type: 'choice', options: optionsIn(file, labelAt, requireColumn(file, options.answerColumn), labelMap) };
  const known: Labels = shape.type === 'choice' ? Labels.options(shape.options) : Labels.yesNo();
  const reader: LabelReader = new LabelReader(known, { labelMap, yesLabel: options.yesLabel });

  const written: string[] = reader.column(file.rows, labelAt);
  const labels: string[] = written.filter((label) => label !== UNLABELLED);
  const rows: TableRow[] = file.rows.filter((_row, index) => written[index] !== UNLABELLED);
  if (rows.length === 0) throw new FileError('has no row with a label');
  const provenanceOf = provenanceReader(file, options.textColumn);
  const scored: ScoredRow[] = predictionsIn({ ...file, rows }, shape, reader, options).flatMap((prediction, index) =>
    prediction === undefined
      ? []
      : { id: rows[index]!.number, label: labels[index]!, prediction, ...provenanceOf(rows[index]!) },
  );
  return { rows: file.rows.length, unlabelled: file.rows.length - rows.length, answers: known.values, scored };
}

/** With no column of texts, a repeat cannot be told from another row that got the same answer. */
function provenanceReader(file: FileTable, textColumn: string | undefined): (row: TableRow) => RowProvenance {
  const textAt: number =
    textColumn === undefined ? (findColumn(file, TEXT_COLUMN) ?? -1) : requireColumn(file, textColumn);
  const readSent = sentRowReader(file);
  return (row) => {
    const { state, origin } = readSent(row);
    const text: string = tidied(row.cells[textAt] ?? '');
    return { origin, fingerprint: text === '' && state === null ? null : fingerprintOf({ text, state }) };
  };
}

/** With no question to say what the options are, they are all that the file's labels and answers mean. */
function optionsIn(
  { rows }: FileTable,
  labelAt: number,
  answerAt: number,
  labelMap: Readonly<Record<string, string>>,
): string[] {
  const labelled: TableRow[] = rows.filter(({ cells }) => cells[labelAt]?.trim() && !isFormulaError(cells[labelAt]));
  const cellsAt = (column: number): string[] => labelled.map(({ cells }) => (cells[column] ?? '').trim());
  const meant: string[] = Object.values(labelMap).filter(Boolean);
  const mapped: LabelReader = new LabelReader(Labels.options(meant), { labelMap });
  const named: string[] = [
    ...meant,
    ...[...new Set([...cellsAt(labelAt), ...cellsAt(answerAt).filter((cell) => !isMissing(cell))])].filter(
      (cell) => mapped.find(cell) === undefined,
    ),
  ];
  const options: string[] = [...new Map(named.toReversed().map((name) => [folded(name), name])).values()].sort();
  if (options.length > MAX_OPTIONS)
    throw new FileError(`names more than ${MAX_OPTIONS} options: ${listed(options, 3)}`);
  return options;
}
