import Papa from 'papaparse';
import { findHeader, fittest, HEAD_ROWS, isBlank, tableOf } from './header.js';
import { FileError, MAX_ROWS, type Table, type TableRow, tooManyRows } from './table.js';

const DELIMITERS: readonly string[] = ['\t', ';', ',', '|'];
const HEAD_CHARACTERS: number = 256 * 1024;
/** What a spreadsheet would run as a formula, perhaps behind apostrophes that already guard it. */
const FORMULA: RegExp = /^'*[\s]*[=+\-@＝＋－＠]|^'*[\t\r\n]/;

interface Parsed {
  readonly rows: TableRow[];
  /** The first row whose quotes do not close. */
  readonly brokenRow?: number;
}

export function readDelimited(given: string, expected: readonly string[]): Table {
  const text: string = given.replace(/\r\n?/g, '\n');
  const head: string = text.slice(0, HEAD_CHARACTERS);
  const delimiter: string = fittest(DELIMITERS, (each) => findHeader(parse(head, each, HEAD_ROWS).rows, expected));

  const limit: number = MAX_ROWS + HEAD_ROWS;
  let parsed: Parsed = parse(text, delimiter, limit);
  // Many programs write TSV with no quoting at all, so that a quote in it is only a quote.
  if (parsed.brokenRow !== undefined && delimiter === '\t') parsed = parse(text, delimiter, limit, '\0');
  if (parsed.brokenRow !== undefined) {
    throw new FileError('a quoted value does not end. Write a quote inside one as ""', parsed.brokenRow);
  }
  if (parsed.rows.length > limit) throw tooManyRows();
  return tableOf(delimiter === '\t' ? 'tsv' : 'csv', parsed.rows, expected);
}

/** Lines of CSV in which no text can run as a formula. `readDelimited` undoes the guard. */
export function toCsv(rows: readonly (readonly unknown[])[]): string {
  return rows.length === 0 ? '' : `${Papa.unparse([...rows], { escapeFormulae: FORMULA })}\r\n`;
}

function parse(text: string, delimiter: string, limit: number, quoteChar: string = '"'): Parsed {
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
