import { FileError, folded, type Format, MAX_COLUMNS, type Table, type TableRow, tooManyColumns } from './table.js';

/** How many rows are looked at to find the header. */
export const HEAD_ROWS: number = 30;

export interface Header {
  readonly index: number;
  /** Rises with how much the rows look like a table that has the expected columns. */
  readonly fitness: number;
}

export function isBlank(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === '');
}

/** The first row that names most of the expected columns, or else the first of the widest. Above it is a title. */
export function findHeader(rows: readonly TableRow[], expected: readonly string[]): Header {
  const head: readonly TableRow[] = rows.slice(0, HEAD_ROWS);
  const wanted: string[] = expected.map(folded);
  const named: number[] = head.map(
    ({ cells }) => new Set(cells.map(folded).filter((cell) => wanted.includes(cell))).size,
  );
  const widths: number[] = head.map(({ cells }) => cells.filter((cell) => cell.trim() !== '').length);
  const mostNamed: number = Math.max(0, ...named);
  const index: number = mostNamed > 0 ? named.indexOf(mostNamed) : widths.indexOf(Math.max(...widths));

  const width: number = head[index]?.cells.length ?? 0;
  const alike: number = width > 1 ? head.filter(({ cells }) => cells.length === width).length : 0;
  return { index, fitness: mostNamed * (HEAD_ROWS + 1) + alike };
}

/** Takes rows that are not blank. */
export function tableOf(format: Format, all: readonly TableRow[], expected: readonly string[]): Table {
  if (all.length === 0) return { format, columns: [], rows: [] };
  const { index } = findHeader(all, expected);
  const header: readonly string[] = all[index]!.cells;
  if (header.length > MAX_COLUMNS) throw tooManyColumns();

  const columns: string[] = header.map((name) => name.trim());
  // Files that were joined together repeat their header.
  const rows: TableRow[] = all.slice(index + 1).filter(({ cells }) => header.some((name, at) => name !== cells[at]));
  const overfull: TableRow | undefined = rows.find(({ cells }) => !isBlank(cells.slice(columns.length)));
  if (overfull !== undefined) {
    const problem: string = `it has more cells than the header's ${columns.length}. Put quotes around a value that holds the separator`;
    throw new FileError(problem, overfull.number);
  }
  return { format, columns, rows };
}

export function fittest<Candidate>(candidates: readonly Candidate[], headerOf: (each: Candidate) => Header): Candidate {
  const fitness: number[] = candidates.map((each) => headerOf(each).fitness);
  return candidates[fitness.indexOf(Math.max(...fitness))]!;
}
