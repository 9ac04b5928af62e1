import { type Question, shapeOf } from '../../gateway/decisions/question.js';
import { parseQuestion } from '../../gateway/decisions/request-validator.js';
import { JsonText } from '../../platform/json/json-text.js';
import { exampleKeyOf, exampleKeysIn } from '../datasets/examples.js';
import { UNLABELLED } from '../datasets/row.js';
import { LABEL_COLUMN, tidied } from '../files/dataset-rows.js';
import { type LabelMapping, LabelReader } from '../files/label-reader.js';
import { Labels } from '../files/labels.js';
import { type ReadOptions, readTable } from '../files/read-table.js';
import { predictionsIn, type RecordedColumns } from '../files/recorded.js';
import { FileError, type FileTable, findColumn, requireColumn, type TableRow } from '../files/table.js';
import { inPages } from '../pages.js';
import type { Prediction } from '../statistics/prediction.js';
import { pack, type Packed, unpack } from '../threads/packed.js';
import { type RowAnswer, type RowReply, type RowStatus, statusOf } from './result.js';

const NOT_RECORDED: RowAnswer = {
  type: 'unavailable',
  reason: 'provider',
  message: 'The file has no answer for this row',
};

interface RowText {
  readonly id: number;
  readonly text: string;
  readonly label: string;
}

interface RecordedFile extends ReadOptions, RecordedColumns, LabelMapping {
  readonly file: Uint8Array;
  readonly textColumn: string;
  readonly question: string;
  readonly rows: Packed<RowText>[];
}

export interface RecordedResult extends Partial<Omit<RowReply, 'result'>> {
  readonly rowId: number;
  readonly status: RowStatus;
  /** As JSON text. */
  readonly result: string | null;
}

/** A file's answers in batches, matched to a dataset's rows by their text. */
export function recordedResults(input: RecordedFile): Packed<RecordedResult>[] {
  const question: Question = parseQuestion(JsonText.parse(input.question));
  const reader: LabelReader = new LabelReader(Labels.of(question), input);
  const table: FileTable = readTable(input.file, input);
  const matches: Map<TableRow, RowText> = matchesOf(table, input.textColumn, input.rows.flatMap(unpack));
  const rows: TableRow[] = [...matches.keys()];
  const predictions: (Prediction | undefined)[] = predictionsIn({ ...table, rows }, shapeOf(question), reader, input);
  if (!predictions.some(Boolean)) throw new FileError('has no answer for any labelled row');

  const exampleKeys: Set<string> = exampleKeysIn(question);
  const results: RecordedResult[] = [...matches.values()].map(({ id, text }, index) => {
    const answer: RowAnswer | null = exampleKeys.has(exampleKeyOf(text)) ? null : (predictions[index] ?? NOT_RECORDED);
    return { rowId: id, status: statusOf(answer), result: answer && JSON.stringify(answer) };
  });
  return [...inPages(results, ({ result }) => result?.length ?? 0)].map(pack);
}

/** A row with no label is no part of an experiment. That also passes over a last row of totals. */
function matchesOf(table: FileTable, textColumn: string, stored: readonly RowText[]): Map<TableRow, RowText> {
  const textAt: number = requireColumn(table, textColumn);
  const labelAt: number | undefined = findColumn(table, LABEL_COLUMN);
  const unlabelled: Set<string> = new Set(['']);
  // The newest first, so that the repeats of a text are taken off the end in order.
  const unmatched: Map<string, RowText[]> = new Map();
  for (const row of stored.toReversed()) {
    if (row.label === UNLABELLED) unlabelled.add(row.text);
    else (unmatched.get(row.text) ?? unmatched.set(row.text, []).get(row.text)!).push(row);
  }

  const matches: Map<TableRow, RowText> = new Map();
  for (const row of table.rows) {
    const text: string = tidied(row.cells[textAt] ?? '');
    const match: RowText | undefined = unmatched.get(text)?.pop();
    if (match !== undefined) matches.set(row, match);
    else if (!unlabelled.has(text) && (labelAt === undefined || row.cells[labelAt]?.trim())) {
      throw new FileError("its text is not in the dataset, or not as often. Import the file's rows first", row.number);
    }
  }
  return matches;
}
