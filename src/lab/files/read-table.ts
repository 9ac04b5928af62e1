import { decodeText } from '../../platform/decode-text.js';
import { readDelimited } from './delimited.js';
import { looksLikeJson, readJson } from './json-rows.js';
import {
  FileError,
  type FileLayout,
  MAX_CELLS,
  MAX_FILE_BYTES,
  MAX_ROWS,
  quoted,
  type FileTable,
  tooManyCells,
  tooManyRows,
} from './table.js';
import { looksLikeWorkbook, readXlsx } from './xlsx/workbook.js';

/** The characters that can start a new cell, row or JSON value. */
const SEPARATORS: RegExp = /[,;|\t\r\n[{]/g;

export interface ReadOptions extends FileLayout {
  readonly encoding?: string;
}

/** Reads CSV, TSV, XLSX, JSON or JSONL. The content says which, since names and media types are often wrong. */
export function readTable(bytes: Uint8Array, { encoding, ...layout }: ReadOptions): FileTable {
  if (bytes.length > MAX_FILE_BYTES) throw new FileError(`is larger than ${MAX_FILE_BYTES} bytes`);
  const table: FileTable = looksLikeWorkbook(bytes)
    ? readXlsx(bytes, layout)
    : readText(decode(bytes, encoding), layout);
  if (table.rows.length === 0) throw new FileError('has no rows');
  if (table.rows.length > MAX_ROWS) throw tooManyRows();
  return table;
}

function decode(bytes: Uint8Array, encoding: string = 'UTF-8'): string {
  try {
    return decodeText(bytes, encoding);
  } catch (error: unknown) {
    if (error instanceof RangeError) throw new FileError(`cannot be read in the unknown encoding ${quoted(encoding)}`);
    throw new FileError(
      `is neither XLSX nor ${quoted(encoding)} text. Save it as one of those, or give its encoding, such as windows-1252 or utf-16`,
    );
  }
}

function readText(given: string, layout: FileLayout): FileTable {
  // Further down, a NUL is only padding that a fixed-width export left in a value.
  if (/^[^\r\n]*\0/.test(given)) throw new FileError('is not CSV, TSV, XLSX, JSON or JSONL. Save it as one of those');
  const text: string = unfenced(given);
  const separators: RegExp = new RegExp(SEPARATORS);
  for (let count: number = 0; separators.test(text); count++) {
    if (count > MAX_CELLS) throw tooManyCells();
  }
  return looksLikeJson(text) ? readJson(text, layout) : readDelimited(text, layout);
}

/** Without the Markdown fence of a table that was copied from a chat. Its lines keep their numbers. */
function unfenced(text: string): string {
  const opening: string | undefined = /^```\w*(?=[\r\n])/.exec(text)?.[0];
  return opening !== undefined && text.trimEnd().endsWith('```') ? text.trimEnd().slice(opening.length, -3) : text;
}
