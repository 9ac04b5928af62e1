import type { CursorPage } from '../../../platform/validation/cursor.js';
import type { BulkResultDto } from '../../../traffic/bulk.js';
import { ApiClient, namespacePath } from '../api-client.js';
import { CommandError, EXIT } from '../exit.js';
import { type OutputOptions, report, table, warn } from '../output.js';
import { kindNamed } from '../resources/kinds.js';

const MAX_PAGE_SIZE: number = 200;

export interface ListOptions extends OutputOptions {
  readonly limit: number;
}

export interface ListLayout<Item> {
  readonly headings: readonly string[];
  readonly whenEmpty: string;
  rowsOf(item: Item): string[][];
}

/** Prints the newest items of a list that is paged by cursor, up to the limit. */
export async function printNewest<Item>(
  path: string,
  filters: Readonly<Record<string, string | undefined>>,
  layout: ListLayout<Item>,
  options: ListOptions,
  checkWhenEmpty?: () => Promise<void>,
): Promise<void> {
  const api: ApiClient = new ApiClient();
  const query: URLSearchParams = new URLSearchParams();
  for (const [name, value] of Object.entries(filters)) if (value !== undefined) query.set(name, value);

  const items: Item[] = [];
  let hasMore: boolean = true;
  while (hasMore && items.length < options.limit) {
    query.set('limit', String(Math.min(options.limit - items.length, MAX_PAGE_SIZE)));
    const page: CursorPage<Item> = await api.get(`${path}?${query.toString()}`);
    items.push(...page.items);
    hasMore = page.nextCursor !== null;
    query.set('cursor', page.nextCursor ?? '');
  }
  if (items.length === 0) await checkWhenEmpty?.();
  report(options, { items, hasMore }, () =>
    items.length === 0 ? layout.whenEmpty : table([layout.headings, ...items.flatMap((item) => layout.rowsOf(item))]),
  );
  if (hasMore && !options.json) warn(`These are the newest ${items.length}. Raise --limit to see more.`);
}

/** For a filter that matched nothing, so that a mistyped name does not read as "all is clear". */
export async function requireExisting(namespace: string, kind: 'Agent' | 'Binding', name?: string): Promise<void> {
  if (name === undefined) return;
  const path: string = `${namespacePath(namespace)}/${kindNamed(kind).plural}/${encodeURIComponent(name)}`;
  if (!(await new ApiClient().find(path))) throw new CommandError(EXIT.failed, `There is no ${kind} named ${name}`);
}

/** The server works on a bulk request for a few seconds at a time, so this repeats it until none is left. */
export async function postUntilDone(path: string, selection: object): Promise<number> {
  const api: ApiClient = new ApiClient();
  let count: number = 0;
  for (;;) {
    const result: BulkResultDto = await api.post(path, selection);
    count += result.count;
    if (!result.hasMore) return count;
  }
}
