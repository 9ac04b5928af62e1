import { parseState } from '../../gateway/decisions/request-validator.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { Labels } from './labels.js';
import { FileError, findColumn, requireColumn, type Table } from './table.js';

export const MAX_TEXT_LENGTH: number = 100_000;
/** In an export, the whole state of a row that came from an evaluation. An import sends it again as it is. */
export const STATE_COLUMN: string = 'sent_state';

export interface LabelledColumns {
  readonly textColumn: string;
  readonly labelColumn: string;
}

export interface LabelledRow {
  readonly number: number;
  readonly text: string;
  readonly label: string;
  readonly state: string | null;
}

export function labelledRows(
  table: Table,
  { textColumn, labelColumn }: LabelledColumns,
  labels: Labels,
): LabelledRow[] {
  const [textAt, labelAt] = [requireColumn(table, textColumn), requireColumn(table, labelColumn)];
  const stateAt: number = findColumn(table, STATE_COLUMN) ?? -1;
  return table.rows.map(({ number, cells }) => ({
    number,
    text: textIn(cells[textAt] ?? '', number),
    label: labels.require(cells[labelAt] ?? '', number),
    state: cells[stateAt] ? stateIn(cells[stateAt], number) : null,
  }));
}

/** A text as it is stored and compared, whichever program saved it. */
export function tidied(text: string): string {
  return text.replace(/\r\n?/g, '\n').replaceAll('\0', '').trim().toWellFormed().normalize();
}

function textIn(cell: string, row: number): string {
  const text: string = tidied(cell);
  if (text === '') throw new FileError('the text is empty', row);
  if (text.length > MAX_TEXT_LENGTH) throw new FileError(`the text is longer than ${MAX_TEXT_LENGTH} characters`, row);
  return text;
}

function stateIn(cell: string, row: number): string {
  if (cell.length > MAX_TEXT_LENGTH * 10)
    throw new FileError(`${STATE_COLUMN} is longer than ${MAX_TEXT_LENGTH * 10} characters`, row);
  try {
    return parseState(JsonText.parse(cell)).text;
  } catch {
    throw new FileError(`${STATE_COLUMN} must be a JSON string, object or array`, row);
  }
}
