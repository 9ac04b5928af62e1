import { isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';
import { readDelimited } from './delimited.js';
import { looksLikeJson, readJson } from './json-rows.js';
import {
  FileError,
  MAX_CELLS,
  MAX_FILE_BYTES,
  MAX_ROWS,
  quoted,
  type Table,
  tooManyCells,
  tooManyRows,
} from './table.js';
import { looksLikeWorkbook, readXlsx } from './workbook.js';

/** The characters that can start a new cell, row or JSON value. */
const SEPARATORS: RegExp = /[,;|\t\r\n[{]/g;

export interface ReadOptions {
  /** Column names that tell the header from a title above it. */
  readonly expected: readonly string[];
  readonly encoding?: string;
}

/** Reads CSV, TSV, XLSX, JSON or JSONL. The content says which, since names and media types are often wrong. */
export async function readTable(bytes: Buffer, { expected, encoding }: ReadOptions): Promise<Table> {
  if (bytes.length > MAX_FILE_BYTES) throw new FileError(`is larger than ${MAX_FILE_BYTES} bytes`);
  const table: Table = looksLikeWorkbook(bytes)
    ? await readXlsx(bytes, expected)
    : readText(decode(bytes, encoding), expected);
  if (table.rows.length === 0) throw new FileError('has no rows');
  if (table.rows.length > MAX_ROWS) throw tooManyRows();
  return table;
}

function decode(bytes: Buffer, given?: string): string {
  const encoding: string =
    given ?? (isUtf8(bytes) ? 'UTF-8' : (chardet.detect(bytes.subarray(0, 1024 * 1024)) ?? 'UTF-8'));
  if (!iconv.encodingExists(encoding)) throw new FileError(`cannot be read in the encoding ${quoted(encoding)}`);
  return iconv.decode(bytes, encoding);
}

function readText(text: string, expected: readonly string[]): Table {
  if (text.includes('\0')) throw new FileError('is not CSV, TSV, XLSX, JSON or JSONL. Save it as one of those');
  const separators: RegExp = new RegExp(SEPARATORS);
  for (let count: number = 0; separators.test(text); count++) {
    if (count > MAX_CELLS) throw tooManyCells();
  }
  return looksLikeJson(text) ? readJson(text) : readDelimited(text, expected);
}
