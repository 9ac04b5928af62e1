import { dataOf, type Schemas } from './client';

/** Sends a bulk request for as long as the server says that there is more, and gives how many it dealt with in all. */
export async function inBulk(send: () => Promise<{ data?: Schemas['BulkResultDto'] }>): Promise<number> {
  for (let total: number = 0; ;) {
    const { count, hasMore } = await dataOf(send());
    total += count;
    if (!hasMore || count === 0) return total;
  }
}
