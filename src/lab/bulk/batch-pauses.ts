import { Injectable, Logger } from '@nestjs/common';
import { sqliteFile } from '../../platform/database/data-source-options.js';
import { Database } from '../../platform/database/database.js';
import { describeFault } from '../../platform/errors/describe-fault.js';
import { Settings } from '../../platform/settings/settings.js';
import { letOthersRun } from '../pages.js';
import { LabThreads } from '../threads/lab-threads.js';

/** Together they write less than the log holds before a commit must copy it. */
const BATCHES_IN_LOG: number = 6;

/** Awaited between the batches of one large change. */
export type BatchPause = () => Promise<void>;

/**
 * Lets other work run between batches. On SQLite it also empties the write-ahead log from another thread, since the
 * commit that fills the log would otherwise copy all of it on the server's own.
 */
@Injectable()
export class BatchPauses {
  private readonly logger: Logger = new Logger('lab');

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly threads: LabThreads,
  ) {}

  forOneChange(): BatchPause {
    let batches: number = 0;
    return async () => {
      if (++batches % BATCHES_IN_LOG !== 0 || this.database.dialect !== 'sqlite') return letOthersRun();
      // Nothing is lost if this fails, and the next write reports a full disk properly.
      await this.threads
        .run('copyLog', { file: sqliteFile(this.settings) })
        .catch((error: unknown) => this.logger.warn({ msg: 'the log was not copied', fault: describeFault(error) }));
    };
  }
}
