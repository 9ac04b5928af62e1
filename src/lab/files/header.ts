import { countValues } from '../statistics/counts.js';
import { Labels } from './labels.js';
import { numberIn } from './numbers.js';
import {
  FileError,
  folded,
  type FileFormat,
  type FileLayout,
  MAX_COLUMNS,
  type FileTable,
  type TableRow,
  tooManyColumns,
} from './table.js';

/** How many rows are looked at to find the header. */
export const HEAD_ROWS: number = 30;
/** Four words or more, which few columns have as their name. */
const SENTENCE: RegExp = /^\s*(?:\S+\s+){3}\S|[\p{Script=Han}\p{Script=Hiragana}]{10}/u;

export interface HeaderRow {
  readonly index: number;
  readonly namesExpectedColumn: boolean;
  /** Rises with how much the rows look like a table that has the expected columns. */
  readonly likeness: number;
}

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}

/** The first row that names most of the expected columns, or else the first of the widest. Above it is a title. */
export function findHeader(rows: readonly TableRow[], expected: readonly string[]): HeaderRow {
  const head: readonly TableRow[] = rows.slice(0, HEAD_ROWS);
  const wanted: string[] = expected.map(folded);
  const named: number[] = head.map(
    ({ cells }) => new Set(cells.map(folded).filter((cell) => wanted.includes(cell))).size,
  );
  const widths: number[] = head.map(({ cells }) => cells.filter((cell) => cell.trim() !== '').length);
  const mostNamed: number = Math.max(0, ...named);
  const index: number = mostNamed > 0 ? named.indexOf(mostNamed) : widths.indexOf(Math.max(...widths));

  const width: number = mostNamed > 0 ? head[index]!.cells.length : commonestWidth(head);
  const alike: number = width > 1 ? head.filter(({ cells }) => cells.length === width).length : 0;
  return { index, namesExpectedColumn: mostNamed > 0, likeness: mostNamed * (HEAD_ROWS + 1) + alike };
}

/** `all` must hold no blank rows. */
export function tableOf(format: FileFormat, all: readonly TableRow[], { expected, header }: FileLayout): FileTable {
  if (all.length === 0) return { format, hasHeader: true, columns: [], rows: [] };
  const { index, namesExpectedColumn } = findHeader(all, expected);
  const first: readonly string[] = all[index]!.cells;
  // Files that were joined together repeat their header.
  const below: TableRow[] = all.slice(index + 1).filter(({ cells }) => first.some((name, at) => name !== cells[at]));
  const hasHeader: boolean = header ?? (namesExpectedColumn || !looksLikeData(first, below));

  const rows: readonly TableRow[] = hasHeader ? below : all;
  // A sheet's cells cannot spill, so all of its columns count, with a name or without.
  const width: number = format === 'xlsx' ? widestOf(all) : hasHeader ? first.length : commonestWidth(all);
  if (width > MAX_COLUMNS) throw tooManyColumns();
  const columns: string[] = Array.from({ length: width }, (_, at) =>
    hasHeader ? (first[at] ?? '').trim() : `column ${at + 1}`,
  );
  if (format !== 'xlsx') refuseSpills(columns, rows);
  return { format, hasHeader, columns, rows };
}

export function mostLikeTable<Candidate>(
  candidates: readonly Candidate[],
  headerOf: (each: Candidate) => HeaderRow,
): Candidate {
  const likeness: number[] = candidates.map((each) => headerOf(each).likeness);
  return candidates[likeness.indexOf(Math.max(...likeness))]!;
}

/** The number of cells that most rows have. In a tie, the greater. */
export function commonestWidth(rows: readonly TableRow[]): number {
  const widths: number[] = rows.map(({ cells }) => cells.length).sort((one, other) => other - one);
  return Number(countValues(widths.map(String))[0]?.value ?? 0);
}

function widestOf(rows: readonly TableRow[]): number {
  return rows.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
}

/** Whether a row is like those below it. In doubt it is, since a row that is taken for a header is lost unseen. */
function looksLikeData(first: readonly string[], below: readonly TableRow[]): boolean {
  const yesNo: Labels = Labels.yesNo();
  const isValue = (cell: string = ''): boolean => numberIn(cell) !== undefined || yesNo.find(cell) !== undefined;
  return first.slice(0, MAX_COLUMNS).some((cell, at) => {
    if (cell.trim() === '') return false;
    const recurs: boolean = below.some(({ cells }) => cells[at] === cell);
    return recurs || SENTENCE.test(cell) || (isValue(cell) && isValue(below[0]?.cells[at]));
  });
}

/** A separator that is not quoted pushes the rest of a text to the right. Unnamed columns at the left are an index. */
function refuseSpills(columns: readonly string[], rows: readonly TableRow[]): void {
  const firstNamed: number = columns.findIndex(Boolean);
  const advice: string = 'Put quotes around a value that holds the separator';
  for (const { cells, number } of rows) {
    const at: number = cells.findIndex((cell, index) => index > firstNamed && !columns[index] && cell.trim() !== '');
    if (at >= columns.length)
      throw new FileError(`it has more cells than the header's ${columns.length}. ${advice}`, number);
    if (at >= 0)
      throw new FileError(
        `it has a value in column ${at + 1}, which has no name. ${advice}, or name the column`,
        number,
      );
  }
}
