import { setImmediate } from 'node:timers/promises';

export const PAGE_ROWS: number = 500;
/** Rows may be long, so a page of texts ends at this size too. */
const PAGE_BYTES: number = 1024 * 1024;

/** Reads many rows in the order of their ids. `read` gives at most `PAGE_ROWS` of those after an id. */
export async function* pagesOf<Row extends { id: number }>(
  read: (afterId: number) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let page: Row[] = await read(0); page.length > 0; page = await read(page.at(-1)!.id)) {
    yield page;
    await letOthersRun();
  }
}

/** SQLite answers at once, so without this no live event would be read until all is done. */
export function letOthersRun(): Promise<void> {
  return setImmediate();
}

export async function* mapPages<Row, Mapped>(
  pages: AsyncIterable<Row[]>,
  map: (row: Row) => Mapped,
): AsyncGenerator<Mapped[]> {
  for await (const page of pages) yield page.map(map);
}

export function* inPages<Row>(rows: readonly Row[], sizeOf: (row: Row) => number = () => 0): Generator<Row[]> {
  let page: Row[] = [];
  let bytes: number = 0;
  for (const row of rows) {
    page.push(row);
    bytes += sizeOf(row);
    if (page.length < PAGE_ROWS && bytes < PAGE_BYTES) continue;
    yield page;
    [page, bytes] = [[], 0];
  }
  if (page.length > 0) yield page;
}
