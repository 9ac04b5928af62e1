import { type FileHandle, open, statfs } from 'node:fs/promises';
import { Mutex } from 'async-mutex';
import { MEBIBYTE } from '../http/payload.js';

/** Less than this would not hold the largest event. */
const LEAST_FREE_BYTES: number = 16 * MEBIBYTE;

/**
 * The disk under a SQLite file. SQLite would sync each commit on the main thread and stop the server meanwhile, so it
 * only appends to its write-ahead log, and this syncs the log from another thread.
 */
export class SqliteDisk {
  private readonly turns: Mutex = new Mutex();
  private log: FileHandle | undefined;
  /** The sync that has not begun yet, and so will cover whatever is committed now. */
  private next: Promise<void> | undefined;

  constructor(private readonly file: string) {}

  /** Resolves once all that has been committed so far is on the disk. Callers that come together share one sync. */
  sync(): Promise<void> {
    return (this.next ??= this.turns.runExclusive(async () => {
      this.next = undefined;
      this.log ??= await open(`${this.file}-wal`, 'r+');
      await this.log.datasync();
    }));
  }

  async isFull(): Promise<boolean> {
    const { bavail, bsize } = await statfs(this.file);
    return bavail * bsize < LEAST_FREE_BYTES;
  }

  close(): Promise<void> {
    return this.turns.runExclusive(() => this.log?.close());
  }
}
