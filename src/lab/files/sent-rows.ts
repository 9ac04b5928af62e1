import { parseState } from '../../gateway/decisions/request-validator.js';
import { JsonText } from '../../platform/json/json-text.js';
import type { RowContent } from '../datasets/row.js';
import { FileError, findColumn, type FileTable, type TableRow } from './table.js';

// The columns in which an export keeps what is known of a row that came from an evaluation.

/** All that the model was sent. An import sends it again as it is. */
export const STATE_COLUMN: string = 'sent_state';
/** A row with a state was chosen by its answer, unless this says `random`. */
export const ORIGIN_COLUMN: string = 'row_origin';

const MAX_STATE_LENGTH: number = 1_000_000;

export type SentRow = Pick<RowContent, 'state' | 'origin'>;

export function sentRowReader(table: FileTable): (row: TableRow) => SentRow {
  const stateAt: number = findColumn(table, STATE_COLUMN) ?? -1;
  const originAt: number = findColumn(table, ORIGIN_COLUMN) ?? -1;
  return ({ cells, number }) => {
    const state: string | null = cells[stateAt] ? stateIn(cells[stateAt], number) : null;
    const written: string | undefined = cells[originAt]?.trim();
    if (written === 'random' || written === 'chosen') return { state, origin: written };
    return { state, origin: state === null ? 'file' : 'chosen' };
  };
}

function stateIn(cell: string, row: number): string {
  if (cell.length > MAX_STATE_LENGTH)
    throw new FileError(`${STATE_COLUMN} is longer than ${MAX_STATE_LENGTH} characters`, row);
  try {
    return parseState(JsonText.parse(cell)).text;
  } catch {
    throw new FileError(`${STATE_COLUMN} must be a JSON string, object or array`, row);
  }
}
