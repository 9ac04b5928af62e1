import { isJsonObject, JsonSyntaxError, JsonText, objectOrEmpty } from '../../platform/json/json-text.js';
import { HEAD_ROWS } from './header.js';
import { pathsIn, valueAt } from './json-paths.js';
import { strictJson } from './loose-json.js';
import {
  FileError,
  folded,
  type FileLayout,
  MAX_CELLS,
  MAX_COLUMNS,
  MAX_ROWS,
  type FileTable,
  type TableRow,
  tooManyCells,
  tooManyColumns,
  tooManyRows,
} from './table.js';

type NumberedItem = readonly [number: number, value: unknown];

const MAX_PATHS_LISTED: number = 60;

/** No JSON string spans lines, so these are never part of one. */
const COMMENT_LINES: RegExp = /(?<=^|[\r\n])\/\/[^\r\n]*/g;

export function looksLikeJson(text: string): boolean {
  return /^\s*(\[\s*[{\]]|\{\s*["}])/.test(text.replace(COMMENT_LINES, ''));
}

/** An array of objects, an object that holds one such array, or one object on each line. */
export function readJson(given: string, { expected }: FileLayout): FileTable {
  const text: string = given.replace(COMMENT_LINES, '');
  const isLines: boolean = /^\s*\{.*\}[^\S\r\n]*[\r\n]\s*\S/.test(text.replace(/[\u2028\u2029]/g, ' '));
  const items: NumberedItem[] = isLines ? linesOf(text) : itemsOf(parse(text));
  if (items.length > MAX_ROWS) throw tooManyRows();

  const columns: string[] = [];
  const byFoldedName: Map<string, number> = new Map();
  const byName: Map<string, number> = new Map();
  const indexOf = (name: string): number => {
    if (byName.has(name)) return byName.get(name)!;
    if (!byFoldedName.has(folded(name))) byFoldedName.set(folded(name), columns.push(name.trim()) - 1);
    if (columns.length > MAX_COLUMNS) throw tooManyColumns();
    if (columns.length * items.length > MAX_CELLS) throw tooManyCells();
    return byName.set(name, byFoldedName.get(folded(name))!).get(name)!;
  };
  const cellsOfItems: (string | undefined)[][] = items.map(([number, item]) => {
    if (!isJsonObject(item)) throw new FileError('it must be a JSON object', number);
    const cells: (string | undefined)[] = [];
    for (const [name, value] of Object.entries(item)) cells[indexOf(name)] ||= cellOf(value);
    return cells;
  });

  const addPath = (path: string): void => {
    if (byFoldedName.has(folded(path))) return;
    const found: unknown[] = items.map(([, item]) => valueAt(item, path));
    if (found.every((value) => value === undefined)) return;
    const column: number = indexOf(path);
    for (const [index, value] of found.entries()) cellsOfItems[index]![column] = cellOf(value);
  };
  expected.forEach(addPath);
  // The others are only listed so that they can be named, and must not take the file past a limit.
  const room: number = Math.min(MAX_COLUMNS, MAX_CELLS / items.length) - columns.length;
  pathsIn(
    items.slice(0, HEAD_ROWS).map(([, item]) => item),
    Math.min(room, MAX_PATHS_LISTED),
  ).forEach(addPath);

  const rows: TableRow[] = items
    .map(([number], index) => ({ number, cells: Array.from(cellsOfItems[index]!, (cell = '') => cell) }))
    .filter(({ cells }) => cells.some(Boolean));
  return { format: isLines ? 'jsonl' : 'json', hasHeader: true, columns, rows };
}

function linesOf(text: string): NumberedItem[] {
  const items: NumberedItem[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() !== '' && items.push([index + 1, parse(line.trim(), index + 1)]) > MAX_ROWS) break;
  }
  return items;
}

function itemsOf(json: unknown): NumberedItem[] {
  const lists: unknown[][] = [json, ...Object.values(objectOrEmpty(json))].filter(
    (value): value is unknown[] => Array.isArray(value) && (value === json || isJsonObject(value[0])),
  );
  if (lists.length > 1) throw new FileError('holds several lists. Save the rows as one array, or one on each line');
  return (lists[0] ?? [json]).map((item, index) => [index + 1, item]);
}

function parse(text: string, row?: number): unknown {
  try {
    return JsonText.parse(strictJson(text)).value;
  } catch (error: unknown) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    throw new FileError(row === undefined ? error.message : `it ${error.message}`, row);
  }
}

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
