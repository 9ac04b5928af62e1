import { ApiError } from '../../platform/errors/api-error.js';

export const MAX_FILE_BYTES: number = 64 * 1024 * 1024;
export const MAX_ROWS: number = 100_000;
export const MAX_COLUMNS: number = 1000;
/** Blank ones count, since they take memory too. */
export const MAX_CELLS: number = 10_000_000;
const MAX_QUOTED: number = 60;

export type FileFormat = 'csv' | 'tsv' | 'xlsx' | 'json' | 'jsonl';
export const FORMATS: readonly FileFormat[] = ['csv', 'tsv', 'xlsx', 'json', 'jsonl'];

export interface TableRow {
  /** As its author sees it: the row of a spreadsheet, the line of JSONL, or the place in a JSON array, from 1. */
  readonly number: number;
  readonly cells: readonly string[];
}

export interface FileTable {
  readonly format: FileFormat;
  /** Without one, the columns are named `column 1`, `column 2` and so on. */
  readonly hasHeader: boolean;
  readonly columns: readonly string[];
  readonly rows: readonly TableRow[];
}

/** What the caller knows of a file's columns. */
export interface FileLayout {
  /** Names that tell the header from a title above it. In JSON, each may be a dotted path. */
  readonly expected: readonly string[];
  /** Whether a row names the columns. By default that is judged by how it looks. */
  readonly header?: boolean;
}

/** A file that cannot be used, with the row and the cause. */
export class FileError extends ApiError {
  constructor(problem: string, row?: number, details?: object) {
    const message: string = row === undefined ? `The file ${problem}` : `Row ${row}: ${problem}`;
    super(422, 'invalid_file', message, { details: { row, ...details } });
  }
}

export function tooManyRows(): FileError {
  return new FileError(`has more than ${MAX_ROWS} rows`);
}

export function tooManyColumns(): FileError {
  return new FileError(`has more than ${MAX_COLUMNS} columns`);
}

export function tooManyCells(): FileError {
  return new FileError(`has more than ${MAX_CELLS} cells, counting blank ones`);
}

/** A name or a label without what people vary: case, width, and spaces against hyphens or underscores. */
export function folded(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim()
    .toLowerCase()
    .replace(/(?<=\S)[\s_-]+/g, ' ');
}

export function findColumn({ columns }: Pick<FileTable, 'columns'>, name: string): number | undefined {
  const found: number[] = [...columns.keys()].filter((index) => folded(columns[index]!) === folded(name));
  const exact: number[] = found.filter((index) => columns[index] === name);
  if (found.length > 1 && exact.length !== 1) throw new FileError(`has ${found.length} columns named ${quoted(name)}`);
  return exact[0] ?? found[0];
}

export function requireColumn(table: FileTable, name: string): number {
  const index: number | undefined = findColumn(table, name);
  if (index !== undefined) return index;
  throw new FileError(`has no column ${quoted(name)}. Its columns are ${listed(table.columns)}`);
}

/** Short, and safe to print. */
export function quoted(text: string): string {
  const shown: string = text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text;
  return `'${shown.replace(/\p{Cc}/gu, ' ').toWellFormed()}'`;
}

export function listed(names: readonly string[], limit: number = 12): string {
  const rest: string = names.length > limit ? ` and ${names.length - limit} more` : '';
  return names.slice(0, limit).map(quoted).join(', ') + rest;
}
