import { fingerprintOf, type RowContent, UNLABELLED } from '../datasets/row.js';
import type { LabelReader } from './label-reader.js';
import { type SentRow, sentRowReader } from './sent-rows.js';
import { FileError, findColumn, requireColumn, type FileTable } from './table.js';

export const MAX_TEXT_LENGTH: number = 100_000;
export const TEXT_COLUMN: string = 'text';
export const LABEL_COLUMN: string = 'label';

export interface RowColumns {
  readonly textColumn: string;
  /** One that is named must be there. By default it is `label`, if the file has that. */
  readonly labelColumn?: string;
}

/** A file's rows, as a dataset keeps them. */
export function datasetRowsIn(
  table: FileTable,
  { textColumn, labelColumn }: RowColumns,
  reader: LabelReader,
): RowContent[] {
  const textAt: number = requireColumn(table, textColumn);
  const labelAt: number | undefined =
    labelColumn === undefined ? findColumn(table, LABEL_COLUMN) : requireColumn(table, labelColumn);
  const labels: string[] = labelAt === undefined ? [] : reader.column(table.rows, labelAt);
  const readSent = sentRowReader(table);

  const rows: RowContent[] = table.rows.flatMap((row, index) => {
    const text: string = tidied(row.cells[textAt] ?? '');
    const label: string = labels[index] ?? UNLABELLED;
    // A row with neither, such as one of totals, holds nothing of the dataset's.
    if (text === '' && label === UNLABELLED) return [];
    if (text === '') throw new FileError('the text is empty', row.number);
    if (text.length > MAX_TEXT_LENGTH)
      throw new FileError(`the text is longer than ${MAX_TEXT_LENGTH} characters`, row.number);
    const { state, origin }: SentRow = readSent(row);
    return { fileRow: row.number, text, label, state, origin, fingerprint: fingerprintOf({ text, state }) };
  });
  if (rows.length === 0) throw new FileError('has no row with a text');
  return rows;
}

/** A text as it is stored and compared, whichever program saved it. */
export function tidied(text: string): string {
  return text.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim().toWellFormed().normalize();
}
