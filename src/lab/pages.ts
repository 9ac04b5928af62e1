import { setImmediate } from 'node:timers/promises';

export const PAGE_ROWS: number = 500;

/** Reads many rows in the order of their ids. `read` gives at most `PAGE_ROWS` of those after an id. */
export async function* pagesOf<Row extends { id: number }>(
  read: (afterId: number) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let page: Row[] = await read(0); page.length > 0; page = await read(page.at(-1)!.id)) {
    yield page;
    // SQLite answers at once, so without this no live event would be read until all is done.
    await setImmediate();
  }
}

export async function* mapPages<Row, Mapped>(
  pages: AsyncIterable<Row[]>,
  map: (row: Row) => Mapped,
): AsyncGenerator<Mapped[]> {
  for await (const page of pages) yield page.map(map);
}

/** Inserts with plain SQL, which takes a tenth of the time that entities would for a whole dataset. */
export async function insertMany(
  transaction: { query(sql: string, parameters: unknown[]): Promise<unknown> },
  target: string,
  rows: readonly unknown[][],
): Promise<void> {
  for (let start: number = 0; start < rows.length; start += PAGE_ROWS) {
    const batch: unknown[][] = rows.slice(start, start + PAGE_ROWS);
    const values: string = batch.map((row) => `(${row.map(() => '?').join(',')})`).join(',');
    await transaction.query(`INSERT INTO ${target} VALUES ${values}`, batch.flat());
    await setImmediate();
  }
}
