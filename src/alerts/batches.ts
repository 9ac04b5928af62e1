import { setImmediate } from 'node:timers/promises';

const SIZE: number = 500;

/** Reads rows a batch at a time, and lets other requests run in between. A short batch is the last. */
export async function* inBatches<Row>(
  batchAfter: (last: Row | undefined, size: number) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let last: Row | undefined; ;) {
    const batch: Row[] = await batchAfter(last, SIZE);
    if (batch.length > 0) yield batch;
    if (batch.length < SIZE) return;
    last = batch.at(-1);
    await setImmediate();
  }
}
