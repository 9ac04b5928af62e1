import Papa from 'papaparse';
import { commonestWidth, findHeader, mostLikeTable, HEAD_ROWS, isBlank, tableOf } from './header.js';
import { FileError, type FileLayout, MAX_ROWS, type FileTable, type TableRow, tooManyRows } from './table.js';

const DELIMITERS: readonly string[] = ['\t', ';', ',', '|'];
const HEAD_CHARACTERS: number = 256 * 1024;
/** What a spreadsheet would run as a formula, perhaps behind apostrophes that already guard it. */
const FORMULA: RegExp = /^'*[\s]*[=+\-@＝＋－＠]|^'*[\t\r\n]/;

interface ParsedRows {
  readonly rows: TableRow[];
  /** The first row whose quotes do not close. */
  readonly brokenRow?: number;
}

export function readDelimited(given: string, layout: FileLayout): FileTable {
  const text: string = given.replace(/\r\n?/g, '\n');
  const head: string = text.slice(0, HEAD_CHARACTERS);
  const delimiter: string = mostLikeTable(DELIMITERS, (each) =>
    findHeader(parse(head, each, HEAD_ROWS).rows, layout.expected),
  );

  const limit: number = MAX_ROWS + HEAD_ROWS;
  const rows: TableRow[] = delimiter === '\t' ? tsvRows(text, limit) : csvRows(text, delimiter, limit);
  if (rows.length > limit) throw tooManyRows();
  return tableOf(delimiter === '\t' ? 'tsv' : 'csv', rows, layout);
}

/** Lines of CSV in which no text can run as a formula. `readDelimited` undoes the guard. */
export function toCsv(rows: readonly (readonly unknown[])[]): string {
  return rows.length === 0 ? '' : `${Papa.unparse([...rows], { escapeFormulae: FORMULA })}\r\n`;
}

function csvRows(text: string, delimiter: string, limit: number): TableRow[] {
  const { rows, brokenRow } = parse(text, delimiter, limit);
  if (brokenRow === undefined) return rows;
  throw new FileError('a quoted value does not end. Write a quote inside one as ""', brokenRow);
}

/** Many programs write TSV with no quoting at all, so that a quote in it is only a quote. */
function tsvRows(text: string, limit: number): TableRow[] {
  const { rows, brokenRow } = parse(text, '\t', limit);
  const doubtfulRow: number | undefined = brokenRow ?? rows.find(swallowsRows)?.number;
  if (doubtfulRow === undefined) return rows;

  const lines: TableRow[] = parse(text, '\t', limit, '\0').rows;
  const width: number = commonestWidth(lines);
  const firstWhole: number = lines.findIndex(({ cells }) => cells.length >= width);
  if (lines.slice(firstWhole).every(({ cells }) => cells.length >= width)) return lines;
  throw new FileError(
    'it is unclear where a value that starts with a quote ends. Write a quote inside one as ""',
    doubtfulRow,
  );
}

/** Whether quotes have joined lines of which the first and the last would each be a whole row. */
function swallowsRows({ cells }: TableRow): boolean {
  if (cells.length < 2 || !cells.some((cell) => cell.includes('\n'))) return false;
  const lines: string[] = cells.join('\t').split('\n');
  return [lines[0]!, lines.at(-1)!].every((line) => line.split('\t').length === cells.length);
}

function parse(text: string, delimiter: string, limit: number, quoteChar: string = '"'): ParsedRows {
  const rows: TableRow[] = [];
  let number: number = 0;
  let brokenRow: number | undefined;
  Papa.parse<string[]>(text, {
    delimiter,
    quoteChar,
    newline: '\n',
    // The fast mode splits the whole text before the first step.
    fastMode: false,
    step: ({ data, errors }, parser) => {
      number++;
      if (errors.length > 0) brokenRow ??= number;
      if (!isBlank(data)) rows.push({ number, cells: data.map(unguarded) });
      if (rows.length > limit) parser.abort();
    },
  });
  return { rows, brokenRow };
}

function unguarded(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
