import { posix } from 'node:path';
import { findHeader, mostLikeTable, tableOf } from '../header.js';
import { FileError, type FileLayout, MAX_CELLS, type FileTable, type TableRow, tooManyCells } from '../table.js';
import { MAX_UNPACKED_BYTES, unpack } from './archive.js';
import { type SharedValues, sharedValuesOf, textOfCell } from './cell-values.js';
import { type XmlAttributes, elementsIn, walk } from './xml.js';

const ZIP_SIGNATURE: Buffer = Buffer.from('PK\x03\x04', 'latin1');

type WorkbookParts = ReadonlyMap<string, Buffer>;

/** One part's link to another, such as from the workbook to a `worksheet`. */
interface PartLink {
  readonly id: string | undefined;
  readonly type: string;
  readonly path: string;
}

/** What all sheets together hold. One far cell, or one string that many share, costs far more than its bytes. */
interface WorkbookSize {
  cells: number;
  characters: number;
}

export function looksLikeWorkbook(bytes: Uint8Array): boolean {
  return ZIP_SIGNATURE.equals(bytes.subarray(0, ZIP_SIGNATURE.length));
}

/** Reads the sheet that has the expected columns, or else the first that holds a table. */
export function readXlsx(bytes: Uint8Array, layout: FileLayout): FileTable {
  let sheets: TableRow[][];
  try {
    sheets = sheetsIn(unpack(bytes)).filter((rows) => rows.length > 0);
  } catch (error: unknown) {
    throw error instanceof FileError ? error : unreadable();
  }
  return tableOf('xlsx', mostLikeTable(sheets, (rows) => findHeader(rows, layout.expected)) ?? [], layout);
}

/** In the order of their tabs. A chart on a sheet of its own is no worksheet. */
function sheetsIn(parts: WorkbookParts): TableRow[][] {
  const path: string = linksFrom(parts, '/').find(({ type }) => type === 'officeDocument')?.path ?? '';
  const workbook: Buffer = partAt(parts, path);
  const links: PartLink[] = linksFrom(parts, path);
  const linked = (wanted: string): Buffer | undefined => {
    const link: PartLink | undefined = links.find(({ type }) => type === wanted);
    return link && partAt(parts, link.path);
  };
  const shared: SharedValues = sharedValuesOf(workbook, linked('sharedStrings'), linked('styles'));

  const worksheets: Map<string | undefined, string> = new Map(
    links.filter(({ type }) => type === 'worksheet').map((link) => [link.id, link.path]),
  );
  const paths: string[] = elementsIn(workbook, 'sheets', 'sheet').flatMap(
    (sheet) => worksheets.get(Object.entries(sheet).find(([name]) => name.endsWith(':id'))?.[1]) ?? [],
  );
  if (paths.length === 0) throw unreadable();
  const size: WorkbookSize = { cells: 0, characters: 0 };
  return [...new Set(paths)].map((each) => rowsIn(partAt(parts, each), shared, size));
}

function linksFrom(parts: WorkbookParts, path: string): PartLink[] {
  const folder: string = posix.dirname(path);
  const xml: Buffer = partAt(parts, posix.join(folder, '_rels', `${posix.basename(path)}.rels`));
  return elementsIn(xml, 'Relationships', 'Relationship').map(({ Id: id, Type = '', Target = '' }) => ({
    id,
    type: posix.basename(Type),
    path: posix.resolve(folder, Target),
  }));
}

/** The rows that are not blank. A row or a cell with no address follows the one before it. */
function rowsIn(xml: Buffer, shared: SharedValues, size: WorkbookSize): TableRow[] {
  const rows: TableRow[] = [];
  let [number, column] = [0, 0];
  let cells: string[] = [];
  let cell: XmlAttributes = {};
  let value: string = '';

  const keepCell = (text: string): void => {
    size.cells += Math.max(column + 1 - cells.length, 0);
    size.characters += text.length;
    if (size.cells > MAX_CELLS) throw tooManyCells();
    if (size.characters > MAX_UNPACKED_BYTES) throw new FileError(`holds more than ${MAX_UNPACKED_BYTES} characters`);
    while (cells.length < column) cells.push('');
    cells[column] = text;
  };
  walk(xml, {
    open: (name, attributes) => {
      if (name === 'row') [number, column, cells] = [Number(attributes.r) || number + 1, -1, []];
      if (name === 'c') [column, cell, value] = [columnAt(attributes.r) ?? column + 1, attributes, ''];
    },
    text: (text) => (value += text),
    close: (name) => {
      const text: string = name === 'c' ? textOfCell(cell, value, shared) : '';
      if (text.trim() !== '') keepCell(text);
      if (name === 'row' && cells.length > 0) rows.push({ number, cells });
    },
  });
  return rows;
}

/** 0 for `A7`, 26 for `AA7`. */
function columnAt(address: string = ''): number | undefined {
  const letters: string[] | undefined = /^[A-Z]{1,3}/.exec(address.toUpperCase())?.[0].split('');
  return letters && letters.reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

function partAt(parts: WorkbookParts, path: string): Buffer {
  const part: Buffer | undefined = parts.get(path);
  if (part === undefined) throw unreadable();
  return part;
}

function unreadable(): FileError {
  return new FileError('is not an XLSX workbook that can be read');
}
