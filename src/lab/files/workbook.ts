import { Unzip, UnzipInflate, zipSync } from 'fflate';
import readWorkbook, { type Sheet } from 'read-excel-file/node';
import { findHeader, fittest, isBlank, tableOf } from './header.js';
import { FileError, MAX_CELLS, type Table, type TableRow, tooManyCells } from './table.js';

export const MAX_UNPACKED_BYTES: number = 128 * 1024 * 1024;
const MAX_PARTS: number = 1000;
/** Real sheets shrink some twentyfold. Past its first megabyte, one that expands far more is a bomb. */
const MAX_EXPANSION: number = 200;
const FREELY_UNPACKED_BYTES: number = 1024 * 1024;
/** Deflate expands about a thousandfold at most, so a limit is overshot by no more than 2 MB. */
const CHUNK_BYTES: number = 2 * 1024;

export function looksLikeWorkbook(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === 'PK\x03\x04';
}

/** Reads the sheet that has the expected columns, or else the first that holds a table. */
export async function readXlsx(bytes: Buffer, expected: readonly string[]): Promise<Table> {
  const sheets: TableRow[][] = (await sheetsOf(bytes)).map(rowsOf);
  const best: TableRow[] | undefined = fittest(sheets, (rows) => findHeader(rows, expected));
  return tableOf('xlsx', best ?? [], expected);
}

async function sheetsOf(bytes: Buffer): Promise<Sheet[]> {
  try {
    const parts: Map<string, Buffer> = unpack(bytes);
    if ([...parts.values()].reduce((cells, xml) => cells + extentOf(xml), 0) > MAX_CELLS) throw tooManyCells();
    // The reader has no limits of its own, so it is given only the parts that were measured.
    return await readWorkbook(Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 })), { trim: false });
  } catch (error: unknown) {
    throw error instanceof FileError ? error : new FileError('is not an XLSX workbook that can be read');
  }
}

/** Counts what really comes out, since the sizes that an archive declares can lie. */
function unpack(bytes: Buffer): Map<string, Buffer> {
  const parts: Map<string, Uint8Array[]> = new Map();
  let unpacked: number = 0;
  let failure: Error | null = null;
  const archive: Unzip = new Unzip((part) => {
    if (!/\.(xml|rels)$/.test(part.name)) return;
    const chunks: Uint8Array[] = [];
    parts.set(part.name, chunks);
    part.ondata = (error, chunk): void => {
      failure ??= error;
      if (error === null) unpacked += chunks[chunks.push(chunk) - 1]!.length;
    };
    part.start();
  });
  archive.register(UnzipInflate);

  for (let start: number = 0; start < bytes.length; start += CHUNK_BYTES) {
    archive.push(bytes.subarray(start, start + CHUNK_BYTES), start + CHUNK_BYTES >= bytes.length);
    if (failure !== null) throw failure;
    if (parts.size > MAX_PARTS) throw new FileError(`is a workbook of more than ${MAX_PARTS} parts`);
    if (unpacked > MAX_UNPACKED_BYTES) throw new FileError(`unpacks to more than ${MAX_UNPACKED_BYTES} bytes`);
    if (unpacked > FREELY_UNPACKED_BYTES + MAX_EXPANSION * start) {
      throw new FileError(`unpacks to more than ${MAX_EXPANSION} times its size. Save it as CSV`);
    }
  }
  return new Map([...parts].map(([name, chunks]) => [name, Buffer.concat(chunks)]));
}

/** The reader fills in the whole rectangle of a sheet, so one far cell would cost as much as billions. */
function extentOf(xml: Buffer): number {
  if (!xml.includes('sheetData')) return 0;
  let [rows, columns, rowTags] = [0, 1, 0];
  for (const [tag, name] of xml.toString('latin1').matchAll(/<(?:[\w.-]+:)?(row|c)[\s/>][^<>]*/g)) {
    if (name === 'row') rowTags++;
    const place: string = /[\s:]r\s*=\s*["']([^"']*)/.exec(tag)?.[1] ?? '0';
    const [, letters, digits] = /^([A-Z]*)(\d+)$/.exec(place) ?? [];
    if (letters === undefined) throw new FileError('is a workbook with a cell that has no proper address');
    rows = Math.max(rows, Number(digits));
    columns = Math.max(
      columns,
      letters.split('').reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  return Math.max(rows, rowTags) * columns;
}

function rowsOf({ data }: Sheet): TableRow[] {
  return data.flatMap((values, index) => {
    const cells: string[] = values.map((value) => (value instanceof Date ? value.toISOString() : String(value ?? '')));
    return isBlank(cells) ? [] : { number: index + 1, cells };
  });
}
