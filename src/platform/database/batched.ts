import DataLoader from 'dataloader';

const MAX_BATCH: number = 64;

/**
 * Lets calls that are under way together share one statement, and so one trip to the database. It is sent after the
 * last of them has asked and nothing is kept, so each gets rows as fresh as a read of its own would give.
 */
export function batched<Key, Row>(
  read: (keys: readonly Key[]) => Promise<Row[]>,
  belongsTo: (row: Row, key: Key) => boolean,
): (key: Key) => Promise<Row[]> {
  const loader: DataLoader<Key, Row[]> = new DataLoader(
    async (keys) => {
      const rows: Row[] = await read(keys);
      return keys.map((key) => rows.filter((row) => belongsTo(row, key)));
    },
    { cache: false, maxBatchSize: MAX_BATCH },
  );
  return (key) => loader.load(key);
}
